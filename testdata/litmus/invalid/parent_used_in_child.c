/* The outer pointer is used while its child's block runs. */
#include "litmus.h"

APART void f(int *restrict p, int i) {
  {
    int *restrict child = p + i;
    *child = 1; // conflict
    *p = 2;     // conflict
  }
}

int main(void) {
  int x;
  f(&x, HIDE(0));
}
