/* Members of a global struct, and elements of a global array. */
#include "litmus.h"

struct { int count; int *restrict p; } state;
int *restrict table[2];

APART void f(void) {
  *state.p = 1;
  *table[0] = 2;
  *table[1] = 3;
  PROVEN(*state.p == 1 && *table[0] == 2);
}

int main(void) {
  state.p = malloc(sizeof(int));
  table[0] = malloc(sizeof(int));
  table[1] = malloc(sizeof(int));
  f();
}
