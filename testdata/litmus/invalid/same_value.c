/* Storing the value that is already there is a write. */
#include "litmus.h"

APART int f(int *a, int *b) {
  const int *restrict p = a;
  int v = *p; // conflict
  *b = v;     // conflict
  return v;
}

int main(void) {
  int x = 0;
  f(&x, &x);
}
