/* p travels inside a struct that is copied out and read back. */
#include "litmus.h"

struct box { long pad[3]; int *target; };

APART int f(int *a, struct box *out, struct box *in) {
  int *restrict p = a;
  struct box b = {{0}, p};
  *out = b;
  struct box c = *in;
  *p = 1;
  *c.target = 2;
  return *p;
}

int main(void) {
  int x;
  struct box b;
  CHECK(f(&x, HIDE(&b), HIDE(&b)) == 2);
}
