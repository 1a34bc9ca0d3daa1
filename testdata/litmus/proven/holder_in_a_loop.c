/* A loop of byte stores leaves the holder's fields alone. */
#include "litmus.h"

struct buffer { unsigned char *restrict data; int length, mark; };

APART void f(struct buffer *s) {
  s->mark = 7;
  for (int i = 0; i < s->length; i++)
    s->data[i] ^= 0x55;
  PROVEN(s->mark == 7);
}

int main(void) {
  unsigned char data[40] = {0};
  struct buffer s = {data, 40, 0};
  f(&s);
}
