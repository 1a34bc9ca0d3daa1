/* A macro's block ends in the middle of an expression, and yields a pointer. */
#include "litmus.h"

#define AT(a, i) ({ int *restrict at = (a); at + (i); })

APART int f(int *a, int *b) {
  *AT(a, 0) = 1;
  *AT(b, 0) = 2;
  return *AT(a, 0);
}

int main(void) {
  int x;
  CHECK(f(&x, &x) == 2);
}
