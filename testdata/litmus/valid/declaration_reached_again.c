/* A goto back over a declaration stays in one execution of the block, so what escaped is still based on p. */
#include "litmus.h"

APART int f(int *a, int **slot, int n) {
again:;
  int *restrict p = a;
  if (n) {
    *p = 1;
    **slot = 2;
    return *p;
  }
  *slot = p;
  n = 1;
  goto again;
}

APART int g(int *a, int **slot, int n) {
  if (a) {
    {
    again:;
    }
    int *restrict p = a;
    if (n) {
      *p = 1;
      **slot = 2;
      return *p;
    }
    *slot = p;
    n = 1;
    goto again;
  }
  return 0;
}

int main(void) {
  int x, *slot;
  CHECK(f(&x, &slot, 0) == 2);
  CHECK(g(&x, &slot, 0) == 2);
}
