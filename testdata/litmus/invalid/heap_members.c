/* Two members of a struct on the heap share a target. */
#include "litmus.h"

struct pair { int *restrict in, *restrict out; };

APART void f(struct pair *s) {
  int v = *s->in;  // conflict
  *s->out = v + 1; // conflict
}

int main(void) {
  struct pair *s = malloc(sizeof *s);
  int *cell = calloc(1, sizeof *cell);
  s->in = cell;
  s->out = cell;
  f(s);
}
