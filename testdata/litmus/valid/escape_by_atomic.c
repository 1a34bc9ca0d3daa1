/* p escapes by exchange and by compare-and-swap. */
#include "litmus.h"

APART int f(int *a, int **slot, int **other) {
  int *restrict p = a;
  __atomic_exchange_n(slot, p, __ATOMIC_RELAXED);
  *p = 1;
  **other = 2;
  return *p;
}

APART int g(int *a, int **slot, int **other) {
  int *restrict p = a;
  __sync_val_compare_and_swap(slot, 0, p);
  *p = 1;
  **other = 2;
  return *p;
}

int main(void) {
  int x, *u = 0, *v = 0;
  CHECK(f(&x, HIDE(&u), HIDE(&u)) == 2);
  CHECK(g(&x, HIDE(&v), HIDE(&v)) == 2);
}
