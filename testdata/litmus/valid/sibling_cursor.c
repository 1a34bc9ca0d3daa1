/* A plain member is a cursor into what the restrict member points to. */
#include "litmus.h"

struct buffer { char *restrict base; char *cursor; };

APART int f(struct buffer *b) {
  b->base[0] = 1;
  *b->cursor++ = 2;
  return b->base[0];
}

int main(void) {
  char text[2];
  struct buffer b = {text};
  b.cursor = b.base;
  CHECK(f(HIDE(&b)) == 2);
}
