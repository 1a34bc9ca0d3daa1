/* The block's own loop has one trip, known only after inlining, so the outer loop becomes innermost. */
#include "litmus.h"

void copy(int *to, int *from, int n) {
  int *restrict p = to;
  for (int i = 0; i < n; i++)
    p[i] = from[i] + 1;
}

APART void f(int *to, int *from) {
  for (int i = 0; i < 96; i++)
    copy(to + i, from + i, 1);
}

int main(void) {
  int a[97] = {0};
  f(HIDE(a + 1), HIDE(a));
  CHECK(a[96] == 96);
}
