/* A helper changes its own copy of a large argument, and of a result slot. */
#include "litmus.h"

struct large { int *restrict p; long n[4]; };

static long consume(struct large l) {
  l.n[0] += *l.p++;
  return l.n[0] + *l.p;
}

static struct large reverse(const struct large *l) {
  struct large r = {0};
  for (int i = 0; i < 4; i++)
    r.n[i] = l->n[3 - i];
  return r;
}

APART long f(int *a) {
  struct large l = {a, {1, 2, 3, 4}};
  long sum = consume(l);
  sum += consume(l) + *l.p;
  l = reverse(&l);
  return sum * 100 + l.n[0] * 10 + l.n[3];
}

int main(void) {
  int a[2] = {10, 20};
  CHECK(f(a) == 7241);
}
