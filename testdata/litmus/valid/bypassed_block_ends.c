/* A block that a jump enters has no lifetime markers, and still ends before the next statement. */
#include "litmus.h"

APART int f(int *a, int *b, int mode, int n) {
  switch (mode) {
    int *restrict p;
  case 0:
    p = a;
    for (int i = 0; i < n; i++)
      p[i] = 1;
    p[0] = 7;
  }
  return *b;
}

APART int g(int *a, int *b, int mode) {
  int *kept = a;
  switch (mode) {
    int *restrict p;
  case 0:
    p = a;
    kept = p;
  }
  *kept = 1;
  *b = 2;
  return *kept;
}

int main(void) {
  int x[4] = {0};
  CHECK(f(x, x, HIDE(0), HIDE(4)) == 7);
  CHECK(g(x, x, HIDE(0)) == 2);
}
