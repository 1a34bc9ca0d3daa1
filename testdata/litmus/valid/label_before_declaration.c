/* A label earlier in the function leaves later blocks without lifetime markers. */
#include "litmus.h"

APART int f(int *a, int *b, int n) {
  int sum = 0;
  if (n < 0)
    goto start;
  *b = 0;
start:
  for (int i = 0; i < n; i++) {
  inner:;
    int *restrict p = a;
    if (i & 1)
      sum += *b;
    else if ((*p += 1) == 1000)
      goto inner;
  }
  return sum + *b;
}

int main(void) {
  int x;
  CHECK(f(&x, &x, HIDE(10)) == 20);
}
