/* Case labels jump past the declaration, in a loop. */
#include "litmus.h"

APART int f(int *a, int *b, int n) {
  int sum = 0;
  *b = 0;
  for (int i = 0; i < n; i++)
    switch (i % 3) {
      int *restrict p;
    case 0:
    case 1:
      p = a;
      *p += 1;
      break;
    default:
      sum += *b;
    }
  return sum;
}

int main(void) {
  int x;
  CHECK(f(&x, &x, HIDE(9)) == 12);
}
