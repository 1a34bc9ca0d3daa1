/* A pointer copied with memcpy is still based on p. */
#include "litmus.h"

APART int f(int *a, size_t size) {
  int *restrict p = a;
  int *first = p, *q, *r = 0;
  memcpy(&q, &first, sizeof q);
  memcpy(&r, &first, size);
  *p = 1;
  *q = 2;
  int v = *p;
  *r = 3;
  return v * 10 + *p;
}

int main(void) {
  int x;
  CHECK(f(&x, HIDE(sizeof(int *))) == 23);
}
