/* Each call copies the element before, so the loop must stay in order. */
#include "litmus.h"

HELPER void step(int *restrict to, const int *restrict from);

#if CALLEES
void step(int *restrict to, const int *restrict from) { *to = *from + 1; }
#endif

#if CALLERS
APART void f(int *to, int *from) {
  for (int i = 0; i < 96; i++)
    step(to + i, from + i);
}

int main(void) {
  int a[97] = {0};
  f(HIDE(a + 1), HIDE(a));
  CHECK(a[96] == 96);
}
#endif
