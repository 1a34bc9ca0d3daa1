/* The back end turns the recursion into a loop, after the block has ended. */
#include "litmus.h"

APART int f(int *a, int *b, int i, int sum) {
  if (i == 10)
    return sum;
  {
    int *restrict p = a;
    if (i & 1)
      sum += *b;
    else
      *p += 1;
  }
  return f(a, b, i + 1, sum);
}

APART void g(int *to, int *from, int n) {
  if (n == 0)
    return;
  {
    int *restrict p = to;
    *p = *from + 1;
  }
  g(to + 1, from + 1, n - 1);
}

int main(void) {
  int x = 0, a[65] = {0};
  CHECK(f(&x, &x, HIDE(0), 0) == 15);
  g(HIDE(a + 1), HIDE(a), HIDE(64));
  CHECK(a[64] == 64);
}
