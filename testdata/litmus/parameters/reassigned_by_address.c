/* A callee reassigns the parameter through its address. */
#include "litmus.h"

static void point(int *restrict *p, int *to) { *p = to; }

APART int f(int *restrict p, int *b) {
  int *old = p;
  *old = 1;
  point(&p, b);
  *p = 2;
  return *old;
}

int main(void) {
  int x;
  CHECK(f(&x, &x) == 2);
}
