/* A pointer read back through another member of a union is still based on p. */
#include "litmus.h"

union word { int *ints; char *bytes; uintptr_t bits; };

APART int f(int *a) {
  int *restrict p = a;
  union word u, v;
  u.ints = p;
  v.bits = u.bits;
  *p = 1;
  *u.bytes = 2;
  int first = *p;
  *v.ints = 3;
  return first * 10 + *p;
}

int main(void) {
  int x;
  CHECK(f(&x) == 23);
}
