/* A view built in the return slot outlives the function that built it. */
#include "litmus.h"

struct View {
  int *restrict data;
  long pad[3];
};

static View make(int *a) {
  View v{a, {}};
  v.data[0] = 1;
  return v;
}

APART int f(int *a, int *b) {
  int sum = make(a).data[0];
  *b = 20;
  sum += *a;
  return sum + make(b).data[0];
}

int main() {
  int x;
  CHECK(f(&x, &x) == 22);
}
