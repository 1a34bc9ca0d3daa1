/* A restrict parameter still pays when its function is called from a loop. */
#include "litmus.h"

static void step(int *restrict p, int *b) {
  *p = 1;
  *b = 2;
  PROVEN(*p == 1);
}

APART void f(int *a, int *b, int n) {
  for (int i = 0; i < n; i++)
    step(a + i, b + i);
}

int main(void) {
  int a[4], b[4];
  f(a, b, 4);
}
