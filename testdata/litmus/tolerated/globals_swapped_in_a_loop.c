/* Double buffering with two restrict globals, reassigned at each step. */
#include "litmus.h"

int *restrict now, *restrict next;

APART int f(int *a, int *b, int steps, int n) {
  for (int t = 0; t < steps; t++) {
    now = t & 1 ? b : a;
    next = t & 1 ? a : b;
    for (int i = 0; i < n; i++)
      next[i] = now[i] + 1;
  }
  return next[0];
}

int main(void) {
  int *a = calloc(20, sizeof *a), *b = calloc(20, sizeof *b);
  CHECK(f(a, b, HIDE(5), HIDE(20)) == 5);
}
