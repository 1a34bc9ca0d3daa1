/* Helpers with alloca and with a variable-length array give their stack back at each call. */
#include "litmus.h"

static int with_alloca(int *restrict p, int n) {
  char *scratch = __builtin_alloca(n);
  *HIDE(scratch) = 1;
  return *p += scratch[0];
}

static int with_array(int *restrict p, int n) {
  char scratch[n];
  *HIDE(&scratch[0]) = 1;
  return *p += scratch[0];
}

APART void f(int *a, int n) {
  for (int i = 0; i < 1000; i++) {
    with_alloca(a, n);
    with_array(a, n);
  }
}

int main(void) {
  int x = 0;
  f(&x, HIDE(1 << 16));
  CHECK(x == 2000);
}
