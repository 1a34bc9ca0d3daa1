/* Each activation's p is made from the last one's q. */
#include "litmus.h"

static int odd(int *a, int *b, int n);

static int even(int *a, int *b, int n) {
  int *restrict p = a, *restrict q = b;
  *p = *q + 1;
  int below = n ? odd(q, p, n - 1) : 0;
  return below + *p;
}

static int odd(int *a, int *b, int n) {
  int *restrict p = a, *restrict q = b;
  *p = *q * 2;
  return even(q, p, n) + *q;
}

int main(void) {
  int x = 0, y = 0;
  CHECK(even(HIDE(&x), HIDE(&y), HIDE(2)) == 35);
}
