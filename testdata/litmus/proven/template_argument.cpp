/* restrict that arrives as a template argument. */
#include "litmus.h"

template <class Pointer> struct Pair { Pointer p, q; };

APART void f(Pair<int *restrict> &s) {
  *s.p = 1;
  *s.q = 2;
  PROVEN(*s.p == 1);
}

int main() {
  int x, y;
  Pair<int *restrict> s{&x, &y};
  f(s);
}
