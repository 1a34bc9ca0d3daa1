/* The loop around the helper is a recursion in the source. */
#include "litmus.h"

static void step(int *restrict to, const int *restrict from) { *to = *from + 1; }

static void chain(int *to, int *from, int n) {
  if (n == 0)
    return;
  step(to, from);
  chain(to + 1, from + 1, n - 1);
}

APART void f(int *to, int *from) { chain(to, from, 96); }

int main(void) {
  int a[97] = {0};
  f(HIDE(a + 1), HIDE(a));
  CHECK(a[96] == 96);
}
