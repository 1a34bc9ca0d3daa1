/* Two structs share a tag and a layout, and only one has restrict members. */
#include "litmus.h"

APART int unique(void *v) {
  struct s { int *restrict p, *restrict q; };
  *((struct s *)v)->p = 1;
  *((struct s *)v)->q = 2;
  return *((struct s *)v)->p;
}

APART int shared(void *v) {
  struct s { int *p, *q; };
  *((struct s *)v)->p = 1;
  *((struct s *)v)->q = 2;
  return *((struct s *)v)->p;
}

int main(void) {
  int x, y;
  int *apart[2] = {&x, &y}, *same[2] = {&x, &x};
  CHECK(unique(memcpy(malloc(sizeof apart), apart, sizeof apart)) == 1);
  CHECK(shared(memcpy(malloc(sizeof same), same, sizeof same)) == 2);
}
