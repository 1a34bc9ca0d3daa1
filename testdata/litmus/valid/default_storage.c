/* p falls back on a local. An initialiser is no lvalue, so it need not be based on p. */
#include "litmus.h"

APART int f(int *restrict p, int i) {
  int spare[8] = {0}, one = 1;
  if (!p)
    p = i ? spare : &one;
  p[i] += 5;
  return p[i];
}

APART int g(int *a, int i) {
  int *restrict p = a;
  int spare[4] = {1, 2, 3, 4};
  if (!p)
    p = spare;
  p[i] += 5;
  return p[i];
}

int main(void) {
  CHECK(f(HIDE((int *)0), HIDE(3)) == 5 && f(HIDE((int *)0), HIDE(0)) == 6);
  CHECK(g(HIDE((int *)0), HIDE(3)) == 9);
}
