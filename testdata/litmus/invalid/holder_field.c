/* A member points at a field of its own holder. */
#include "litmus.h"

struct buffer { char *restrict data; int length; };

APART int f(struct buffer *s) {
  s->data[0] = 2;   // conflict
  return s->length; // conflict
}

int main(void) {
  struct buffer *s = calloc(1, sizeof *s);
  s->data = (char *)&s->length;
  f(s);
}
