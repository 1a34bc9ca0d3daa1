/* s and t may share a struct that their block only reads. The writes come after it. */
#include "litmus.h"

struct box {
  int *restrict p;
};

APART int f(struct box *x, struct box *y) {
  int *a, *b;
  {
    struct box *restrict s = x, *restrict t = y;
    a = s->p;
    b = t->p;
  }
  *a = 1;
  *b = 2;
  return *a;
}

int main(void) {
  int v;
  struct box b = {&v};
  CHECK(f(&b, &b) == 2);
}
