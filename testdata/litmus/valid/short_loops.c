/* Short constant loops in a repeating block: with exits, odd steps, wrapping counters and no trips. */
#include "litmus.h"

APART int f(int *a, int *b, int n) {
  int sum = 0;
  for (int r = 0; r < n; r++) {
    int *restrict p = a;
    int k;
    for (k = 0; k < 4; k++) {
      if (b[k] == r)
        break;
      if (k == 1)
        continue;
      p[k] += 1;
    }
    sum += k;
    for (unsigned char c = 254; c != 2; c++)
      p[c & 3] += 10;
    for (int j = 3; j >= 0; j -= 2)
      p[j] += 100;
    for (int j = 0; j < 0; j++)
      p[j] = 0;
    for (int j = 0, x = 0, y = 1; j < 3; j++) {
      int t = x;
      x = y, y = t;
      p[x] += 1000;
    }
  }
  return sum;
}

int main(void) {
  int a[4] = {0}, b[4] = {9, 9, 0, 9};
  CHECK(f(a, b, HIDE(2)) == 6);
  CHECK(a[0] == 2022 && a[1] == 4220 && a[2] == 21 && a[3] == 221);
}
