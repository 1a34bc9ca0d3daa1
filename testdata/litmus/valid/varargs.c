/* p goes through a variable argument list. */
#include "litmus.h"

#include <stdarg.h>

static int *pick(int which, ...) {
  va_list list;
  va_start(list, which);
  int *p = va_arg(list, int *);
  while (which--)
    p = va_arg(list, int *);
  va_end(list);
  return p;
}

APART int f(int *a, int *b) {
  int *restrict p = a;
  int *q = pick(7, b, b, b, b, b, b, b, p);
  *p = 1;
  *q = 2;
  return *p;
}

int main(void) {
  int x, y;
  CHECK(f(&x, &y) == 2);
}
