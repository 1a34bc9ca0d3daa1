/* p[i] and p[j] may be one pointer. */
#include "litmus.h"

APART int f(int *a, int *b, int i, int j) {
  int *restrict p[2] = {a, b};
  *p[i] = 1;
  *p[j] = 2;
  *p[0] += 10;
  return *p[i];
}

int main(void) {
  int x, y;
  CHECK(f(&x, &y, HIDE(0), HIDE(0)) == 12);
  CHECK(f(&x, &y, HIDE(1), HIDE(0)) == 1);
}
