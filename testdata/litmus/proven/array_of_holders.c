/* Neighbouring structs hold different pointers. */
#include "litmus.h"

struct row { int *restrict p; };

APART void f(struct row *rows) {
  *rows[0].p = 1;
  *rows[1].p = 2;
  PROVEN(*rows[0].p == 1);
}

int main(void) {
  int x, y;
  struct row rows[2] = {{&x}, {&y}};
  f(rows);
}
