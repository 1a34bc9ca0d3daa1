/* A library calls back with pointers based on p. */
#include "litmus.h"

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

APART int f(int *a) {
  int *restrict p = a;
  p[0] = 3, p[1] = 1, p[2] = 2;
  qsort(p, 3, sizeof *p, compare);
  return p[0] * 100 + p[1] * 10 + p[2];
}

int main(void) {
  int a[3];
  CHECK(f(a) == 123);
}
