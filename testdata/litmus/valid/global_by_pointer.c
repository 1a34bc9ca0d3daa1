/* A pointer to a restrict pointer may point at a restrict global. */
#include "litmus.h"

int *restrict global;

APART int f(int *restrict *slot) {
  *global = 1;
  **slot = 2;
  return *global;
}

int main(void) {
  global = malloc(sizeof *global);
  CHECK(f(HIDE(&global)) == 2);
}
