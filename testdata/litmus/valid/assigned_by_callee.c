/* A callee assigns p through its address, and keeps a copy. */
#include "litmus.h"

static int *copy;

APART void point(int *restrict *p, int *to) {
  *p = to;
  copy = *p;
}

APART int f(int *a, int *b) {
  int *restrict p = b;
  *p = 5;
  point(&p, a);
  *p = 1;
  *copy = 2;
  return *p;
}

int main(void) {
  int x, y;
  CHECK(f(&x, &y) == 2);
}
