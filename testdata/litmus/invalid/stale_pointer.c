/* A pointer kept from the last iteration is not based on this iteration's p. */
#include "litmus.h"

APART void f(int *a, int *spare, int n) {
  int *kept = spare;
  for (int i = 0; i < n; i++) {
    int *restrict p = a;
    *p = 1;    // conflict
    *kept = 2; // conflict
    kept = p;
  }
}

int main(void) {
  int x, y;
  f(&x, &y, HIDE(2));
}
