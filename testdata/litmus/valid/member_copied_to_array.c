/* v[1] is made from s->p, so v[i] may be based on s->p as well. */
#include "litmus.h"

struct box { int *restrict p; };

APART int f(struct box *s, int *spare, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *restrict v[2] = {spare, s->p};
    int *plain = v[1];
    *v[i & 1] = *plain + 1;
    sum += *v[1];
  }
  return sum;
}

int main(void) {
  int x = 0, y;
  struct box s = {&x};
  CHECK(f(HIDE(&s), &y, HIDE(4)) == 4);
}
