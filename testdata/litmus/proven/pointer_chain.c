/* The holder is two loads away. */
#include "litmus.h"

struct pair { int *restrict p, *restrict q; };
struct context { long id; struct pair *buffers; };

APART void f(struct context *c) {
  struct pair *s = c->buffers;
  *s->p = 1;
  *s->q = 2;
  PROVEN(*s->p == 1);
}

int main(void) {
  int x, y;
  struct pair s = {&x, &y};
  struct context c = {0, &s};
  f(&c);
}
