/* A restrict member of a circular list points back at its holder. */
#include "litmus.h"

struct node { struct node *restrict next; int value; };

APART int f(struct node *n) {
  n->value = 1;
  n->next->value = 2;
  return n->value;
}

int main(void) {
  struct node *n = malloc(sizeof *n);
  n->next = n;
  CHECK(f(HIDE(n)) == 2);
}
