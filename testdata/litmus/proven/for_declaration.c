/* A pointer declared in a for statement lasts for the whole loop. */
#include "litmus.h"

APART void f(int *a, int *end, int *b) {
  for (int *restrict p = a; p != end; p++) {
    *b = 1;
    *p = 2;
    PROVEN(*b == 1);
  }
}

int main(void) {
  int x[8], y;
  f(x, x + 8, &y);
}
