/* A lambda that captures restrict locals by reference. */
#include "litmus.h"

APART void f(int *a, int *b) {
  int *restrict p = a;
  auto set = [&](int v) { *p = v; };
  *b = 1;
  set(2);
  PROVEN(*b == 1);
}

int main() {
  int x, y;
  f(&x, &y);
}
