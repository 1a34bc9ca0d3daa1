/* The helper in sight is not the one that runs. */
#include "litmus.h"

#if CALLEES
#ifdef ONLY_CALLEES
int *pick(int *first, int *second) { return first; }
#endif
#endif

#if CALLERS
__attribute__((weak)) int *pick(int *first, int *second) { return second; }

APART int f(int *a, int *b) {
  int *restrict p = a;
  *p = 1;
  *pick(p, b) = 2;
  return *p;
}

int main(void) {
  int x, y;
#ifdef ONLY_CALLERS
  CHECK(f(&x, &y) == 2);
#else
  CHECK(f(&x, &y) == 1);
#endif
}
#endif
