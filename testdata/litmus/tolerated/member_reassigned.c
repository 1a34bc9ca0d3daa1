/* A member is pointed at the other member's target once that one has moved on. */
#include "litmus.h"

struct pair { int *restrict p, *restrict q; };

APART int f(struct pair *s, int *a, int *b) {
  *s->p = 1;
  s->p = b;
  s->q = a;
  *s->q = 2;
  s->q = b + 1;
  s->p = a;
  return *s->p;
}

int main(void) {
  int x, y[2];
  struct pair *s = malloc(sizeof *s);
  s->p = &x;
  CHECK(f(s, HIDE(&x), HIDE(y)) == 2);
}
