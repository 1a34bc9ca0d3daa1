/* What one call writes through one pointer, the next reads through the other. */
#include "litmus.h"

struct pair { int *restrict to, *restrict from; };
int *restrict to, *restrict from;

void members(struct pair *s, int n) {
  for (int i = 0; i < n; i++)
    s->to[i] += *s->from;
}

void globals(int n) {
  for (int i = 0; i < n; i++)
    to[i] += *from;
}

APART int run(struct pair *s, int n, int steps) {
  int a[8] = {1}, b[8] = {1};
  for (int t = 0; t < steps; t++) {
    s->to = a, s->from = b;
    members(s, n);
    s->to = b, s->from = a;
    members(s, n);
    to = a, from = b;
    globals(n);
    to = b, from = a;
    globals(n);
  }
  return a[0] + 1000 * b[0];
}

int main(void) {
  struct pair *s = malloc(sizeof *s);
  CHECK(run(s, HIDE(1), HIDE(2)) == 34 + 1000 * 55);
  CHECK(run(s, HIDE(8), HIDE(2)) == 34 + 1000 * 55);
  free(s);
}
