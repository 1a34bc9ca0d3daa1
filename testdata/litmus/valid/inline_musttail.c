/* A helper ends in a call that must be a tail call. */
#include "litmus.h"

APART int count(int *a, int n) {
  if (n == 0)
    return *a;
  {
    int *restrict p = a;
    *p += 1;
  }
  __attribute__((musttail)) return count(a, n - 1);
}

static int start(int *a, int n) { __attribute__((musttail)) return count(a, n); }

APART int f(int *a, int *b) {
  int *restrict p = a;
  *b = start(p, 5) + 1;
  return *p + *b;
}

int main(void) {
  int x = 0, y;
  CHECK(f(&x, &y) == 11);
}
