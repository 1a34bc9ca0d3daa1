/* p is thrown and caught inside its own block. */
#include "litmus.h"

APART int f(int *a) {
  int *restrict p = a;
  try {
    throw p + 0;
  } catch (int *q) {
    *p = 1;
    *q = 2;
    return *p;
  }
}

int main() {
  int x;
  CHECK(f(&x) == 2);
}
