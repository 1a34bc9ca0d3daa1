/* Inline assembly returns a pointer based on p. */
#include "litmus.h"

APART int f(int *a) {
  int *restrict p = a;
  int *q;
  __asm__("" : "=r"(q) : "0"(p));
  *p = 1;
  *q = 2;
  return *p;
}

int main(void) {
  int x;
  CHECK(f(&x) == 2);
}
