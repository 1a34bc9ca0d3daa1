/* The block repeats in a cycle with two entries. */
#include "litmus.h"

APART int f(int *a, int *b, int n, int late) {
  int sum = 0, i = 0;
  *b = 0;
  if (late)
    goto middle;
  do {
    {
      int *restrict p = a;
      if (i & 1)
        sum += *b;
      else
        *p += 1;
    }
    i++;
  middle:
    sum += 100;
  } while (i < n);
  return sum;
}

int main(void) {
  int x;
  CHECK(f(&x, &x, HIDE(10), HIDE(0)) == 1015);
  CHECK(f(&x, &x, HIDE(10), HIDE(1)) == 1115);
}
