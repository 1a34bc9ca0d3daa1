/* A block that is one arm of a switch. */
#include "litmus.h"

APART void f(int *a, int *b, int mode) {
  switch (mode) {
  case 1: {
    int *restrict p = a;
    *p = 1;
    *b = 2;
    PROVEN(*p == 1);
    break;
  }
  default:
    *a = 0;
  }
}

int main(void) {
  int x, y;
  f(&x, &y, 1);
}
