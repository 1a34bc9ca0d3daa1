/* Members three levels deep in a local struct. */
#include "litmus.h"

struct inner { long pad; int *restrict p; };
struct middle { char tag; struct inner in[2]; };
struct outer { struct middle m; int *plain; };

APART void f(int *a, int *b, int *c) {
  struct outer s = {{0, {{0, a}, {0, b}}}, c};
  *s.m.in[0].p = 1;
  *s.m.in[1].p = 2;
  *s.plain = 3;
  PROVEN(*s.m.in[0].p == 1 && *s.m.in[1].p == 2);
}

int main(void) {
  int x, y, z;
  f(&x, &y, &z);
}
