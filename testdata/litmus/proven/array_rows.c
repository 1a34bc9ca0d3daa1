/* A restrict pointer to rows of an array, and one to a struct. */
#include "litmus.h"

struct point { int x, y; };

APART void f(int (*a)[4], struct point *b, int *c, int i) {
  int(*restrict m)[4] = a;
  struct point *restrict s = b;
  m[i][2] = 1;
  s->y = 2;
  *c = 3;
  PROVEN(m[i][2] == 1 && s->y == 2);
}

int main(void) {
  int m[2][4], z;
  struct point s;
  f(m, &s, &z, 1);
}
