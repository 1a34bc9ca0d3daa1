/* Delta coding through restrict members that advance. */
#define ARRAYS(X) X(uint8_t, out) X(uint8_t, in)
#include "kernel.h"

struct stream {
  uint8_t *__restrict next_out;
  const uint8_t *__restrict next_in;
  int left;
  uint8_t last;
};

APART void delta(struct stream *z) {
  for (; z->left > 0; z->left--) {
    uint8_t byte = *z->next_in++;
    *z->next_out++ = byte - z->last;
    z->last = byte;
  }
}

BEGIN
  struct stream z = {A(out), A(in), n, 0};
  delta(&z);
END
