/* A restrict global starts out pointing at an array that stays in use. */
#include "litmus.h"

int cells[4];
int *restrict cursor = cells;

APART int f(int i) {
  cells[i] = 1;  // conflict
  cursor[0] = 2; // conflict
  return cells[i];
}

int main(void) { CHECK(f(0) == 2); }
