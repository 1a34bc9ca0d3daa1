/* memset writes the last element that p has read. */
#include "litmus.h"

APART int f(int *a, int *b, size_t n) {
  int *restrict p = a;
  int v = p[0];                // conflict
  memset(b, 0, n * sizeof *b); // conflict
  return v;
}

int main(void) {
  int a[8] = {0};
  f(a + 7, a, HIDE(8));
}
