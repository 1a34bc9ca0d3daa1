/* Read-modify-write operations through p are writes. */
#include "litmus.h"

APART int f(int *a, int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *restrict p = a;
    *p = 1;
    b[i] = 2;
    __atomic_fetch_add(p, 2, __ATOMIC_RELAXED);
    sum += *p;
    __sync_bool_compare_and_swap(p, 3, 10);
    sum += *p;
  }
  return sum;
}

int main(void) {
  int x, b[2];
  CHECK(f(&x, b, HIDE(2)) == 26);
}
