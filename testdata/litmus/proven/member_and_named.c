/* A member's target is no named variable. */
#include "litmus.h"

struct box { int *restrict p; };
int counter;

APART void f(struct box *s) {
  counter = 1;
  *s->p = 2;
  PROVEN(counter == 1);
}

int main(void) {
  int x;
  struct box s = {&x};
  f(&s);
}
