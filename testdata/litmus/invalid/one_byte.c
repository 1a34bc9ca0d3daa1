/* The accesses share one byte of a word. */
#include "litmus.h"

APART void f(int *a, char *b) {
  int *restrict p = a;
  *p = 1;   // conflict
  b[3] = 2; // conflict
}

int main(void) {
  int x;
  f(&x, (char *)&x);
}
