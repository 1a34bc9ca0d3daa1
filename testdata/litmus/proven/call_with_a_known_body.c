/* A call that stays a call, to a function that only uses its argument. */
#include "litmus.h"

static APART void set(int *to, int v) { *to = v; }

APART void f(int *a, int *b, int v) {
  int *restrict p = a;
  *b = 1;
  set(p, v);
  PROVEN(*b == 1);
}

int main(int argc, char **argv) {
  int x, y;
  f(&x, &y, argc);
}
