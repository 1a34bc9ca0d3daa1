/* An exception passes through an inlined helper's cleanup on its way to the caller's handler. */
#include "litmus.h"

struct Count {
  int *counter;
  ~Count() { ++*counter; }
};

APART void fail(int v) {
  if (v)
    throw v;
}

static void step(int *to, int *counter, int v) {
  Count c{counter};
  *to += 1;
  fail(v);
  *to += 10;
}

APART int f(int *a, int *counter, int first, int second) {
  int *restrict p = a;
  int done = 0;
  try {
    step(p, counter, first);
    done = 100;
    step(p, counter, second);
    done = 200;
  } catch (int v) {
    done += 1000 * v;
  }
  return done + *p;
}

int main() {
  int x = 0, y = 0, z = 0, counter = 0;
  CHECK(f(&x, &counter, 0, 0) == 222);
  CHECK(f(&y, &counter, 0, 2) == 2112);
  CHECK(f(&z, &counter, 3, 0) == 3001);
  CHECK(counter == 5);
}
