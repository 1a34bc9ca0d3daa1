/* What a restrict pointer to const has read, nothing else writes. */
#include "litmus.h"

APART void f(const int *a, int *b) {
  const int *restrict p = a;
  int before = *p;
  *b = before + 1;
  PROVEN(*p == before);
}

int main(void) {
  int x = 1, y;
  f(&x, &y);
}
