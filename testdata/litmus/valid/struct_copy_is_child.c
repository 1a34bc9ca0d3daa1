/* A copy of a holder in an inner block hands its writes back. */
#include "litmus.h"

struct pair { int *restrict p, *restrict q; };

static void bump(struct pair s) { *s.p += *s.q; }

APART int f(struct pair *s) {
  *s->p = 1;
  *s->q = 2;
  {
    struct pair t = *s;
    *t.p += 10;
  }
  bump(*s);
  return *s->p;
}

int main(void) {
  int x, y;
  struct pair s = {&x, &y};
  CHECK(f(HIDE(&s)) == 13);
}
