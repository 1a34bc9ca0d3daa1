/* An initialiser is not an access, so p may later be aimed at what it wrote. */
#include "litmus.h"

APART int *same(int *p) { return p; }

int *(*volatile hide)(int *) = same;

APART int f(int *a) {
  int *restrict p = a;
  int first = *p;
  int spare[2] = {5, 6};
  p = hide(spare);
  return first + p[1];
}

int main(void) {
  int x = 1;
  CHECK(f(&x) == 7);
}
