/* A hex encoder that keeps its position in the struct that holds the buffer. */
#define ARRAYS(X) X(uint8_t, out) X(uint8_t, in)
#include "kernel.h"

struct writer {
  uint8_t *__restrict data;
  size_t used;
  unsigned sum;
};

APART void encode(struct writer *w, const uint8_t *__restrict in, int n) {
  for (int i = 0; i < n; i++) {
    w->data[w->used++] = 'a' + (in[i] >> 4);
    w->data[w->used++] = 'a' + (in[i] & 15);
    w->sum += in[i];
  }
}

BEGIN
  struct writer w = {A(out), 0, 0};
  encode(&w, A(in), n);
  A(out)[2 * n] = w.sum;
END
