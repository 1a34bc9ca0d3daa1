/* Restrict references, in a template that a lambda calls from a loop. */
#include "litmus.h"

template <class T> T step(T &restrict p, T &b, bool odd) {
  if (odd)
    return b;
  p += 1;
  return 0;
}

template <class F> void repeat(int n, F body) {
  for (int i = 0; i < n; i++)
    body(i);
}

APART int f(int &a, int &b, int n) {
  int sum = b = 0;
  repeat(n, [&](int i) { sum += step(a, b, i & 1); });
  return sum;
}

int main() {
  int x;
  CHECK(f(x, x, HIDE(10)) == 15);
}
