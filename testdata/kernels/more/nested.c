/* A cross-fade whose buffers are structs inside a struct behind another pointer. */
#define ARRAYS(X) X(uint8_t, out) X(uint8_t, left) X(uint8_t, right)
#include "kernel.h"

struct span {
  uint8_t *__restrict data;
  int size;
};

struct mixer {
  struct span out, left, right;
};

struct session {
  long id;
  struct mixer *mixer;
};

APART void fade(struct session *session, int t) {
  struct mixer *m = session->mixer;
  for (int i = 0; i < m->out.size; i++)
    m->out.data[i] = (m->left.data[i] * t + m->right.data[i] * (256 - t)) >> 8;
}

BEGIN
  struct mixer m = {{A(out), n}, {A(left), n}, {A(right), n}};
  struct session session = {0, &m};
  fade(&session, n / 10);
END
