/* A restrict local made from a member hands its writes back. */
#include "litmus.h"

struct box { int *restrict p, *restrict q; };

APART int f(struct box *s, struct box *t, int n) {
  *s->p = 1;
  for (int r = 0; r < n; r++) {
    int *restrict mine = t->p;
    for (int i = 0; i < n; i++)
      mine[i] += *s->q;
  }
  return *s->p;
}

int main(void) {
  int x[3] = {0}, y = 2;
  struct box s = {x, &y};
  CHECK(f(HIDE(&s), HIDE(&s), HIDE(3)) == 7);
}
