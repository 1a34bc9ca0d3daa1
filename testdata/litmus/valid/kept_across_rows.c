/* As kept_from_last_iteration.c, in a block with a loop of its own. */
#include "litmus.h"

APART int f(int *a, int *b, int rows, int n) {
  int sum = 0, *above = a;
  for (int r = 1; r < rows; r++) {
    int *restrict row = a + r * n;
    for (int i = 0; i < n; i++) {
      above[i] = 1;
      b[(r - 1) * n + i] = 2;
      row[i] = above[i];
      sum += row[i];
    }
    above = row;
  }
  return sum;
}

int main(void) {
  int a[4 * 20];
  CHECK(f(a, a, HIDE(4), HIDE(20)) == 120);
}
