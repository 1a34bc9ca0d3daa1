/* A pointer to member picks the restrict member at run time. */
#include "litmus.h"

struct Pair { int *restrict p, *restrict q; };

APART int f(Pair &s, int *restrict Pair::*which) {
  *s.q = 1;
  *(s.*which) = 2;
  return *s.q;
}

int main() {
  int x, y;
  Pair s{&x, &y};
  CHECK(f(s, &Pair::q) == 2);
  CHECK(f(s, &Pair::p) == 1);
}
