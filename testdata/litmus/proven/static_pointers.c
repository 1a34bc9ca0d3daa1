/* File-scope static restrict pointers. */
#include "litmus.h"

static int *restrict p, *restrict q;

APART void set(int *a, int *b) { p = a, q = b; }

APART void f(void) {
  *p = 1;
  *q = 2;
  PROVEN(*p == 1);
}

int main(void) {
  set(HIDE((int *)malloc(sizeof(int))), HIDE((int *)malloc(sizeof(int))));
  f();
}
