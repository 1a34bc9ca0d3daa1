/* Even calls run a real loop through p; odd ones read its result without p. */
#include "litmus.h"

HELPER int step(int *restrict p, int *b, int odd, int n);

#if CALLEES
int step(int *restrict p, int *b, int odd, int n) {
  if (odd)
    return *b;
  for (int i = 0; i < n; i++)
    p[i] += 1;
  return 0;
}
#endif

#if CALLERS
APART int f(int *a, int *b, int calls, int n) {
  int sum = 0;
  *b = 0;
  for (int i = 0; i < calls; i++)
    sum += step(a, b, i & 1, n);
  return sum;
}

int main(void) {
  int a[20] = {0};
  CHECK(f(a, a, HIDE(10), HIDE(20)) == 15);
}
#endif
