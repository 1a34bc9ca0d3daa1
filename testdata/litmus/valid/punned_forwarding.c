/* A stored value is read back as another type of the same size, and as a vector. */
#include "litmus.h"

typedef int __attribute__((vector_size(16), may_alias, aligned(4))) four;
union number { float f; int i; _Bool flag; };

APART int f(union number *a, int *c, int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    union number *restrict p = a;
    int *restrict q = c;
    p->f = 1;
    *(four *)q = (four){1, 2, 3, 4};
    b[i] = 0;
    q[2] = 30;
    sum += (p->i == 0x3f800000) + (*(four *)q)[2] + q[0];
  }
  return sum;
}

int main(void) {
  union number x;
  int c[4], b[2];
  CHECK(f(&x, c, b, HIDE(2)) == 64);
}
