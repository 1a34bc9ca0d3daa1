/* A pointer made from the last iteration's p is not based on this one's, nor apart from b. */
#include "litmus.h"

APART int f(int *a, int *b, int n) {
  int spare = 0, sum = 0, *kept = &spare;
  for (int i = 0; i < n; i++) {
    int *restrict p = a + i;
    *p = 1;
    *kept = 2;
    if (i)
      b[i - 1] = 3;
    sum += *kept;
    kept = p;
  }
  return sum;
}

int main(void) {
  int a[8];
  CHECK(f(a, a, HIDE(8)) == 23);
}
