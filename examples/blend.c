/* Blends two images. The struct says that its three buffers never overlap.
 *
 * Clang ignores that. For all it knows, each byte stored in `out` changes the
 * struct itself, so it reloads every field for every pixel and cannot use
 * vector instructions. fullrestrict passes the promise on to the optimiser.
 *
 * Prints a checksum of the result. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct blend {
  uint8_t *restrict out;
  const uint8_t *restrict front;
  const uint8_t *restrict back;
  int size;
  uint8_t opacity;
};

/* As if it were in a library, out of sight of its caller. */
__attribute__((noinline)) void blend(struct blend *b) {
  for (int i = 0; i < b->size; i++)
    b->out[i] = (b->front[i] * b->opacity + b->back[i] * (255 - b->opacity)) >> 8;
}

int main(void) {
  enum { SIZE = 640 * 480, FRAMES = 2000 };
  uint8_t *out = malloc(SIZE), *front = malloc(SIZE), *back = malloc(SIZE);
  if (!out || !front || !back)
    return 1;
  for (int i = 0; i < SIZE; i++) {
    front[i] = i % 251;
    back[i] = i / 640;
  }

  uint32_t checksum = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    struct blend b = {out, front, back, SIZE, frame % 256};
    blend(&b);
    checksum = checksum * 31 + out[frame * 149];
  }

  for (int i = 0; i < SIZE; i++)
    checksum = checksum * 31 + out[i];
  printf("checksum %08x\n", (unsigned)checksum);
}
