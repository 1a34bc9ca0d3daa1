/* A pointer that an earlier call left behind is not based on this call's p. */
#include "litmus.h"

static int *kept;

static int step(int *a, int *b) {
  int *restrict p = a;
  *p = 5;
  *kept = 1;
  *b = 2;
  int v = *kept;
  kept = p;
  return v;
}

APART int f(int *a, int *b) {
  kept = a;
  return step(a + 1, b) + 10 * step(a + 2, b + 1);
}

int main(void) {
  int a[3];
  CHECK(f(HIDE(a), HIDE(a)) == 22);
}
