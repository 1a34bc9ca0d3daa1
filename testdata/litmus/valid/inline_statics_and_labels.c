/* Helpers with a static variable, a table of labels and variable arguments. */
#include "litmus.h"

#include <stdarg.h>

static int *counter(void) {
  static int calls;
  return &calls;
}

static int dispatch(int *restrict p, int op) {
  static void *const to[] = {&&add, &&twice};
  goto *to[op];
add:
  return *p += 1;
twice:
  return *p *= 2;
}

static void add_all(int *restrict p, int n, ...) {
  va_list list;
  va_start(list, n);
  while (n--)
    *p += va_arg(list, int);
  va_end(list);
}

APART int f(int *a, int n) {
  for (int i = 0; i < n; i++) {
    int *restrict p = a;
    *counter() += 1;
    dispatch(p, i & 1);
    add_all(p, 2, i, *counter());
  }
  return *a;
}

int main(void) {
  int x = 0;
  CHECK(f(&x, HIDE(3)) == 13);
}
