/* The loop calls a wrapper, which calls the helper through a pointer. */
#include "litmus.h"

HELPER int wrapper(int *a, int *b, int odd);

#if CALLEES
static int step(int *restrict p, int *b, int odd) {
  if (odd)
    return *b;
  *p += 1;
  return 0;
}

static int (*const steps[])(int *, int *, int) = {step};

int wrapper(int *a, int *b, int odd) { return steps[0](a, b, odd); }
#endif

#if CALLERS
APART int f(int *a, int *b, int n) {
  int sum = 0;
  *b = 0;
  for (int i = 0; i < n; i++)
    sum += wrapper(a, b, i & 1);
  return sum;
}

int main(void) {
  int x;
  CHECK(f(&x, &x, HIDE(10)) == 15);
}
#endif
