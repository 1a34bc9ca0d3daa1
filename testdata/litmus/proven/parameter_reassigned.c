/* A reassigned restrict parameter is still apart from other pointers. */
#include "litmus.h"

APART void f(int *restrict p, int *b, int n) {
  *b = 1;
  while (n--)
    *p++ = 0;
  PROVEN(*b == 1);
}

int main(void) {
  int a[4], y;
  f(a, &y, 4);
}
