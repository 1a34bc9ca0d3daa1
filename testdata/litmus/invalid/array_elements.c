/* Two elements of a local array of restrict pointers. */
#include "litmus.h"

APART void f(int *a, int *b, int i) {
  int *restrict p[2] = {a, b};
  *p[0] = 1; // conflict
  *p[i] = 2; // conflict
}

int main(void) {
  int x;
  f(&x, &x, HIDE(1));
}
