/* C accessors that return a member. */
#include "litmus.h"

struct pair { int *restrict p, *restrict q; };

static inline int *first(struct pair *s) { return s->p; }
static inline int *second(struct pair *s) { return s->q; }

APART void f(struct pair *s) {
  *first(s) = 1;
  *second(s) = 2;
  PROVEN(*first(s) == 1);
}

int main(void) {
  int x, y;
  struct pair s = {&x, &y};
  f(&s);
}
