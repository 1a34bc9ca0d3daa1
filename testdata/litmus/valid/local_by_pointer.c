/* A pointer to a holder may point at the local one. */
#include "litmus.h"

struct box { int *restrict p; };

APART int f(int *a, struct box *other, int pick) {
  struct box mine = {a};
  struct box *s = pick ? &mine : other;
  *mine.p = 1;
  *s->p = 2;
  return *mine.p;
}

int main(void) {
  int x, y;
  struct box other = {&y};
  CHECK(f(&x, &other, HIDE(1)) == 2);
  CHECK(f(&x, &other, HIDE(0)) == 1);
}
