/* memset and memcpy through restrict pointers leave other memory alone. */
#include "litmus.h"

APART void f(char *a, char *c, int *b, size_t n) {
  char *restrict p = a, *restrict q = c;
  *b = 1;
  memset(p, 0, n);
  memcpy(q, p, n);
  PROVEN(*b == 1);
}

int main(void) {
  char x[8], y[8];
  int z;
  f(x, y, &z, 8);
}
