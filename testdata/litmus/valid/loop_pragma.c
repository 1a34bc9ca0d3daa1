/* A loop that promises independent iterations, with a restrict local in its body. */
#include "litmus.h"

APART void f(int *a, int *b, int n) {
#pragma clang loop vectorize(assume_safety)
  for (int i = 0; i < n; i++) {
    int *restrict p = a + 2 * i;
    for (int k = 0; k < 2; k++)
      p[k] = b[i] + k;
    p[1] += p[0];
  }
}

int main(void) {
  int a[128], b[64];
  for (int i = 0; i < 64; i++)
    b[i] = i;
  f(a, b, HIDE(64));
  CHECK(a[126] == 63 && a[127] == 127);
}
