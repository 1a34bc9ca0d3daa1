/* A pointer's declared type has restrict members, but the object and the accesses do not. */
#include "litmus.h"

struct unique { int *restrict p, *restrict q; };
struct shared { int *p, *q; };

APART int f(struct unique *handle) {
  *((struct shared *)handle)->p = 1;
  *((struct shared *)handle)->q = 2;
  return *((struct shared *)handle)->p;
}

int main(void) {
  int x;
  struct shared s = {&x, &x};
  CHECK(f(HIDE((struct unique *)&s)) == 2);
}
