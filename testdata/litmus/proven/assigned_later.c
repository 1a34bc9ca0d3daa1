/* A pointer declared first and assigned later promises from then on. */
#include "litmus.h"

APART void f(int *a, int *b, int i) {
  int *restrict p;
  int k = i + 1;
  p = a + k;
  *p = 1;
  *b = 2;
  PROVEN(*p == 1);
}

int main(void) {
  int x[2], y;
  f(x, &y, 0);
}
