/* p is stored as a tagged integer, and comes back in another function. */
#include "litmus.h"

static uintptr_t tagged;

static int *untag(void) { return (int *)(HIDE(tagged) & ~(uintptr_t)1); }

APART int f(int *a) {
  int *restrict p = a;
  tagged = (uintptr_t)p | 1;
  *p = 1;
  *untag() = 2;
  return *p;
}

int main(void) {
  int x;
  CHECK(f(&x) == 2);
}
