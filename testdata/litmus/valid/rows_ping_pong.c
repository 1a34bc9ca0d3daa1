/* Each pass reads what the pass before wrote, and has a loop of its own. */
#include "litmus.h"

APART int f(int *a, int *b, int passes, int n) {
  int sum = 0;
  *b = 0;
  for (int t = 0; t < passes; t++) {
    int *restrict p = a;
    if (t & 1)
      sum += *b;
    else
      for (int i = 0; i < n; i++)
        p[i] += 1;
  }
  return sum;
}

int main(void) {
  int a[20] = {0};
  CHECK(f(a, a, HIDE(10), HIDE(20)) == 15);
}
