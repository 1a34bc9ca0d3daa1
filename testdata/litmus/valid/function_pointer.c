/* The block repeats once an indirect call is made direct and inlined. */
#include "litmus.h"

static int step(int *a, int *b, int odd) {
  int *restrict p = a;
  if (odd)
    return *b;
  *p += 1;
  return 0;
}

static int each(int (*body)(int *, int *, int), int *a, int *b, int n) {
  int sum = 0;
  *b = 0;
  for (int i = 0; i < n; i++)
    sum += body(a, b, i & 1);
  return sum;
}

APART int f(int *a, int *b, int n) { return each(step, a, b, n); }

int main(void) {
  int x;
  CHECK(f(&x, &x, HIDE(10)) == 15);
}
