/* The helper has a loop, which a constant argument removes. */
#include "litmus.h"

HELPER void add(int *restrict to, const int *restrict from, int n);

#if CALLEES
void add(int *restrict to, const int *restrict from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}
#endif

#if CALLERS
APART void f(int *to, int *from) {
  for (int i = 0; i < 96; i += 2)
    add(to + i, from + i, 2);
}

int main(void) {
  int a[98] = {0};
  f(HIDE(a + 2), HIDE(a));
  CHECK(a[97] == 48);
}
#endif
