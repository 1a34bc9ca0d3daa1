/* A colour transform in place, on an array of restrict pointers in a nested struct. */
#define ARRAYS(X) X(int, a) X(int, b) X(int, c)
#include "kernel.h"

struct frame {
  int id;
  struct {
    int *__restrict plane[3];
    int count;
  } pixels;
};

APART void rotate(struct frame *f) {
  for (int i = 0; i < f->pixels.count; i++) {
    f->pixels.plane[0][i] ^= f->pixels.plane[1][i];
    f->pixels.plane[1][i] ^= f->pixels.plane[2][i];
    f->pixels.plane[2][i] ^= f->pixels.plane[0][i];
  }
}

BEGIN
  struct frame f = {0, {{A(a), A(b), A(c)}, n}};
  rotate(&f);
END
