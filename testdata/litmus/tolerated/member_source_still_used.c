/* The plain member that p was loaded from stays in use. */
#include "litmus.h"

struct image { int *pixels; };

APART int f(struct image *s, int i) {
  int *restrict p = s->pixels;
  p[0] = 1;         // conflict
  s->pixels[i] = 2; // conflict
  return p[0];
}

int main(void) {
  int x;
  struct image s = {&x};
  CHECK(f(&s, HIDE(0)) == 2);
}
