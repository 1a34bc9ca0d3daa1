/* A cleanup function reads p through its address as the block ends. */
#include "litmus.h"

static void finish(int *restrict *p) { **p += 10; }

APART int f(int *a, int *b) {
  {
    __attribute__((cleanup(finish))) int *restrict p = a;
    *p = 1;
  }
  return *b;
}

int main(void) {
  int x;
  CHECK(f(&x, &x) == 11);
}
