/* Restrict references as members. */
#include "litmus.h"

struct Pair { int &restrict a, &restrict b; };

APART void f(Pair &s) {
  s.a = 1;
  s.b = 2;
  PROVEN(s.a == 1);
}

int main() {
  int x, y;
  Pair s{x, y};
  f(s);
}
