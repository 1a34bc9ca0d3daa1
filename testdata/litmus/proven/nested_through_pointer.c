/* Members of inner structs, reached through a pointer to the outer one. */
#include "litmus.h"

struct span { int *restrict p; long n; };
struct job { int id; struct span in, out; };

APART void f(struct job *j) {
  *j->in.p = 1;
  *j->out.p = 2;
  PROVEN(*j->in.p == 1);
}

int main(void) {
  int x, y;
  struct job j = {0, {&x, 1}, {&y, 1}};
  f(&j);
}
