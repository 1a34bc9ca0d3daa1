/* Casts to other pointer types keep a pointer's origin. */
#include "litmus.h"

APART void f(void *a, int *b) {
  void *restrict p = a;
  char *bytes = (char *)p + 1;
  *b = 1;
  *bytes = 2;
  PROVEN(*b == 1);
}

int main(void) {
  char x[2];
  int y;
  f(x, &y);
}
