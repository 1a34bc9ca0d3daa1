/* Two elements of a member array of restrict pointers. */
#include "litmus.h"

struct planes { int count; int *restrict plane[3]; };

APART void f(struct planes *s) {
  *s->plane[0] = 1;
  *s->plane[2] = 2;
  PROVEN(*s->plane[0] == 1);
}

int main(void) {
  int x, y;
  struct planes s = {3, {&x, 0, &y}};
  f(&s);
}
