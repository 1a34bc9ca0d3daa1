/* Brightness and contrast, with the size and the settings in the image's struct. */
#define ARRAYS(X) X(uint8_t, out) X(uint8_t, in)
#include "kernel.h"

struct image {
  uint8_t *__restrict out;
  const uint8_t *__restrict in;
  int width, height, gain, offset;
};

APART void adjust(struct image *m) {
  for (int y = 0; y < m->height; y++)
    for (int x = 0; x < m->width; x++)
      m->out[y * m->width + x] = (m->in[y * m->width + x] * m->gain >> 4) + m->offset;
}

BEGIN
  struct image m = {A(out), A(in), n / 4, 8, 19, 3};
  adjust(&m);
END
