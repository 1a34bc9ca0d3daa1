/* A helper with no arguments writes through a copy of p. */
#include "litmus.h"

static int *stash;

static void bump(void) { *stash += 1; }

APART int f(int *a, int n) {
  int *restrict p = a;
  stash = p;
  *p = 0;
  for (int i = 0; i < n; i++) {
    bump();
    *p += 10;
  }
  return *p;
}

int main(void) {
  int x;
  CHECK(f(&x, HIDE(3)) == 33);
}
