/* A load that a condition guards may not move ahead of it. */
#include "litmus.h"

APART int f(int *a, int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *restrict p = a;
    b[i] = i;
    if (p)
      sum += *p;
  }
  return sum;
}

static void stop(int *b) {
  if (*b)
    exit(0);
}

APART int g(int *a, int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *restrict p = a;
    b[i] = 1;
    stop(b + i);
    sum += *p;
  }
  return sum;
}

int main(void) {
  int b[4];
  CHECK(f(HIDE((int *)0), b, HIDE(4)) == 0);
  return g(HIDE((int *)0), b, HIDE(4)) + 1;
}
