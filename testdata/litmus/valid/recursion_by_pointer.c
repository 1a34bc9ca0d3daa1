/* The recursion shows only once a function pointer in a local is resolved. */
#include "litmus.h"

int *restrict out;

void fill(int *from, int n) {
  out[n] = from[n] + 1;
  if (n) {
    void (*next)(int *, int) = fill;
    next(from, n - 1);
  }
}

int main(void) {
  int from[3] = {1, 2, 3};
  out = malloc(sizeof from);
  fill(from, HIDE(2));
  CHECK(out[0] == 2 && out[2] == 4);
}
