/* The array that p was made from stays in use by name. */
#include "litmus.h"

int table[4];

APART int f(int i, int j) {
  int *restrict p = table + j;
  p[0] = 1;     // conflict
  table[i] = 2; // conflict
  return p[0];
}

int main(void) { CHECK(f(HIDE(1), HIDE(1)) == 2); }
