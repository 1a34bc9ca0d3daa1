/* The block repeats by goto. */
#include "litmus.h"

APART int f(int *a, int *b, int n) {
  int sum = 0, i = 0;
  *b = 0;
again: {
  int *restrict p = a;
  if (i & 1)
    sum += *b;
  else
    *p += 1;
}
  if (++i < n)
    goto again;
  return sum;
}

int main(void) {
  int x;
  CHECK(f(&x, &x, HIDE(10)) == 15);
}
