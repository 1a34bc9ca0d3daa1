/* A struct returned into a local brings its members' promises. */
#include "litmus.h"

struct span { int *restrict p; long n; };

static struct span span_of(int *p, long n) { return (struct span){p, n}; }

APART void f(int *a, int *b) {
  struct span s = span_of(a, 1);
  *s.p = 1;
  *b = 2;
  PROVEN(*s.p == 1);
}

int main(void) {
  int x, y;
  f(&x, &y);
}
