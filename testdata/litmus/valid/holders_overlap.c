/* s[1] and t[0] may be one restrict pointer, though their offsets differ. */
#include "litmus.h"

struct inner { int *restrict p; };
struct outer { int *restrict first; struct inner in; };

APART int f(int *restrict *s, int *restrict *t) {
  *s[1] = 1;
  *t[0] = 2;
  return *s[1];
}

APART int g(struct outer *o, struct inner *i) {
  *o->in.p = 1;
  *i->p = 2;
  return *o->in.p;
}

int main(void) {
  int x, y;
  int *restrict rows[2] = {0, &x};
  struct outer o = {0, {&y}};
  CHECK(f(HIDE(&rows[0]), HIDE(&rows[1])) == 2);
  CHECK(g(HIDE(&o), HIDE(&o.in)) == 2);
}
