/* Double buffering with the members of a local struct, swapped out of sight. */
#include "litmus.h"

struct grid {
  int *restrict now, *restrict next;
};

APART void swap(struct grid *g) {
  int *spare = g->now;
  g->now = g->next;
  g->next = spare;
}

APART int f(int *a, int *b) {
  struct grid g = {a, b};
  *g.next = 1; // conflict
  swap(&g);
  int v = *g.now; // conflict
  swap(&g);
  *g.next = 2;
  return v;
}

int main(void) {
  int a = 0, b = 0;
  CHECK(f(&a, &b) == 1);
}
