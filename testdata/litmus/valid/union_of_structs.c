/* A tagged union whose first arm has restrict members and whose second does not. */
#include "litmus.h"

struct unique { int *restrict p, *restrict q; };
struct shared { int *p, *q; };
struct job { int kind; union { struct unique unique; struct shared shared; }; };

APART int f(struct job *j) {
  *j->shared.p = 1;
  *j->shared.q = 2;
  return *j->shared.p;
}

int main(void) {
  int x;
  struct job j = {1, .shared = {&x, &x}};
  CHECK(f(HIDE(&j)) == 2);
}
