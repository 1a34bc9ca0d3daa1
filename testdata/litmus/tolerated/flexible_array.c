/* The member points into its own struct's flexible array. */
#include "litmus.h"

struct packet { char *restrict cursor; int size; char bytes[]; };

APART int f(struct packet *p) {
  p->bytes[1] = 1;
  p->cursor[1] = 2;
  return p->bytes[1];
}

int main(void) {
  struct packet *p = malloc(sizeof *p + 4);
  p->cursor = p->bytes;
  CHECK(f(HIDE(p)) == 2);
}
