/* The union's first member is restrict, but the one in use is not. */
#include "litmus.h"

union slot { int *restrict unique; int *shared; };
struct pair { union slot a, b; };

APART int f(struct pair *s) {
  *s->a.shared = 1;
  *s->b.shared = 2;
  return *s->a.shared;
}

APART int g(int *a, int *b) {
  union slot u;
  u.shared = a;
  *u.shared = 1;
  *b = 2;
  return *u.shared;
}

int main(void) {
  int x;
  struct pair s = {{.shared = &x}, {.shared = &x}};
  CHECK(f(HIDE(&s)) == 2);
  CHECK(g(&x, &x) == 2);
}
