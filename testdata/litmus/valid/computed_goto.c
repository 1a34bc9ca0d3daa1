/* An interpreter whose handlers each claim the same cell. */
#include "litmus.h"

APART int f(const char *code, int *a, int *b) {
  static void *const handlers[] = {&&stop, &&add, &&fetch};
  int sum = 0;
  *b = 0;
  goto *handlers[(int)*code++];
add: {
  int *restrict p = a;
  *p += 1;
}
  goto *handlers[(int)*code++];
fetch: {
  int *restrict q = b;
  sum += *q;
}
  goto *handlers[(int)*code++];
stop:
  return sum;
}

int main(void) {
  int x;
  CHECK(f("\1\2\1\1\2", &x, &x) == 4);
}
