/* p comes back inside a struct, in registers and in memory. */
#include "litmus.h"

struct small { int *p; long n; };
struct large { long pad[4]; int *p; };

HELPER APART struct small small(int *p);
HELPER APART struct large large(int *p);

#if CALLEES
struct small small(int *p) { return (struct small){HIDE(p), 1}; }
struct large large(int *p) { return (struct large){{0}, HIDE(p)}; }
#endif

#if CALLERS
APART int f(int *a) {
  int *restrict p = a;
  int *q = small(p).p, *r = large(p).p;
  *p = 1;
  *q = 2;
  int v = *p;
  *r = 3;
  return v * 10 + *p;
}

int main(void) {
  int x;
  CHECK(f(&x) == 23);
}
#endif
