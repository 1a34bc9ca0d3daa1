/* Narrow and wide accesses through one pointer overlap, in a repeating block. */
#include "litmus.h"

APART unsigned f(unsigned *a, unsigned *b, int n, int k) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) {
    unsigned *restrict p = a + i;
    *p = 0x01010101;
    b[i] = 7;
    ((unsigned char *)p)[1] = 2;
    ((unsigned char *)p)[k] = 3;
    sum += *p + ((unsigned char *)p)[0];
  }
  return sum;
}

int main(void) {
  unsigned a[2], b[2];
  CHECK(f(a, b, HIDE(2), HIDE(2)) == 2 * 0x01030202);
}
