/* Variable-length arrays of restrict pointers, and of their targets, in a loop. */
#include "litmus.h"

APART int f(int *a, int n) {
  int sum = 0;
  for (int round = 0; round < 3; round++) {
    int *restrict rows[n];
    int cells[n];
    for (int i = 0; i < n; i++)
      rows[i] = i & 1 ? cells + i : a + (i + round) % n;
    for (int i = 0; i < n; i++)
      *rows[i] = i + round;
    *rows[0] += *rows[n - 1];
    sum += *rows[0];
  }
  return sum;
}

int main(void) {
  int a[4];
  CHECK(f(a, HIDE(4)) == 15);
}
