/* p is its source rounded up, and the source stays in use. */
#include "litmus.h"

APART int f(int *a, int i) {
  int *restrict p = (int *)(((uintptr_t)a + 3) & ~(uintptr_t)3);
  p[0] = 1; // conflict
  a[i] = 2; // conflict
  return p[0];
}

int main(void) {
  int x;
  CHECK(f(&x, 0) == 2);
}
