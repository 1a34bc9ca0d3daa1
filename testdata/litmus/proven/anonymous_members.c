/* Members of an anonymous struct inside an unnamed one. */
#include "litmus.h"

typedef struct {
  int kind;
  struct { int *restrict p, *restrict q; };
} buffers;

APART void f(buffers *s) {
  *s->p = 1;
  *s->q = 2;
  PROVEN(*s->p == 1);
}

int main(void) {
  int x, y;
  buffers s = {0, {&x, &y}};
  f(&s);
}
