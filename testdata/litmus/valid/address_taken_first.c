/* The address of p escapes before p has a value. */
#include "litmus.h"

int *restrict *volatile where;

APART int f(int *a) {
  int *restrict p;
  where = &p;
  p = a;
  int *q = *where;
  *p = 1;
  *q = 2;
  return *p;
}

int main(void) {
  int x;
  CHECK(f(&x) == 2);
}
