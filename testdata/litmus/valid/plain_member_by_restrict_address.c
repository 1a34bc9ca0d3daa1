/* A helper's view of a plain member as restrict ends with the helper. */
#include "litmus.h"

struct mixed {
  int *restrict own;
  int *plain;
};

static int first(int *restrict *pp) { return **pp; }

APART int f(int *a, int *b, int *c) {
  struct mixed s = {a, b};
  *s.own = first(&s.plain);
  *s.plain = 1;
  *c = 2;
  return *s.plain;
}

int main(void) {
  int x, y = 0;
  CHECK(f(&x, &y, &y) == 2);
}
