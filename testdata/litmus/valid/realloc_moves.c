/* realloc frees through p, and malloc may hand the same bytes to another pointer. */
#include "litmus.h"

APART int f(int *a) {
  int *restrict p = a;
  *p = 4;
  p = realloc(p, 1 << 16);
  int *fresh = HIDE((int *)malloc(sizeof *fresh));
  *fresh = 2;
  int v = *p * 10 + *fresh;
  free(p);
  free(fresh);
  return v;
}

int main(void) { CHECK(f(malloc(sizeof(int))) == 42); }
