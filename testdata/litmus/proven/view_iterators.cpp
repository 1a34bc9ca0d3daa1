/* A range-for over a local view. */
#include "litmus.h"

struct Span {
  int *restrict data;
  long size;
  int *begin() const { return data; }
  int *end() const { return data + size; }
};

APART void f(int *a, int *b, long n) {
  Span s{a, n};
  *b = 1;
  for (int &v : s)
    v += 2;
  PROVEN(*b == 1);
}

int main() {
  int x[8] = {}, y;
  f(x, &y, 8);
}
