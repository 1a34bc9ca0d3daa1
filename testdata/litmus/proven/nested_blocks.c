/* An inner pointer made from an outer one is apart from what the outer one is apart from. */
#include "litmus.h"

APART void f(int *a, int *b, int i) {
  int *restrict p = a;
  *b = 1;
  {
    int *restrict child = p + i;
    *child = 2;
  }
  PROVEN(*b == 1);
}

int main(void) {
  int x, y;
  f(&x, &y, 0);
}
