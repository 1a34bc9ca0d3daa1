/* A list of holders that comes back to its start. */
#include "litmus.h"

struct node { int *restrict value; struct node *next; };

APART int f(struct node *n, int steps) {
  int sum = 0;
  for (; steps--; n = n->next) {
    sum += *n->value;
    *n->next->value += 1;
  }
  return sum;
}

int main(void) {
  int x = 0, y = 0;
  struct node a = {&x}, b = {&y, &a};
  a.next = &b;
  CHECK(f(HIDE(&a), HIDE(6)) == 9);
}
