/* Two paths lead to one restrict member of a virtual base. */
#include "litmus.h"

struct Base { int *restrict p; };
struct Left : virtual Base { int *plain; };
struct Right : virtual Base { int *other; };
struct Both : Left, Right {};

APART int f(Left &l, Right &r) {
  *l.p = 1;
  *r.p = 2;
  *l.plain = 3;
  *r.other = 4;
  return *l.p * 10 + *l.plain;
}

int main() {
  int x, y;
  Both b;
  b.p = &x, b.plain = b.other = &y;
  CHECK(f(b, b) == 24);
}
