/* Plain members beside restrict ones promise nothing, with bit-fields and packing between. */
#include "litmus.h"

struct __attribute__((packed)) mixed {
  unsigned flag : 3;
  int *a;
  int *restrict p;
  char tag;
  int *b;
};

APART int f(struct mixed *s) {
  *s->a = 1;
  *s->p = 5;
  *s->b = 2;
  return *s->a;
}

int main(void) {
  int x, y;
  struct mixed s = {1, &x, &y, 0, &x};
  CHECK(f(HIDE(&s)) == 2);
}
