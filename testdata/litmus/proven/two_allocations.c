/* Two calls that are written alike still give two pointers. */
#include "litmus.h"

void *(*volatile allocator)(size_t) = malloc;

APART int *allocate(int n) { return allocator(n * sizeof(int)); }

APART void f(int n) {
  int *q = allocate(n);
  int *restrict p = allocate(n);
  *p = 1;
  *q = 2;
  PROVEN(*p == 1);
}

int main(void) { f(1); }
