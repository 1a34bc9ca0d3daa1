/* restrict inside a parameter's brackets. */
#include "litmus.h"

static int step(int p[restrict static 1], int b[], int odd) {
  if (odd)
    return b[0];
  p[0] += 1;
  return 0;
}

APART int f(int *a, int *b, int n) {
  int sum = 0;
  *b = 0;
  for (int i = 0; i < n; i++)
    sum += step(a, b, i & 1);
  return sum;
}

int main(void) {
  int x;
  CHECK(f(&x, &x, HIDE(10)) == 15);
}
