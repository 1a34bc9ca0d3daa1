/* Dead frames' memory is reused while a promise is live. */
#include "litmus.h"

static APART int through(int v) {
  int cells[8];
  int *restrict p = cells;
  for (int i = 0; i < 8; i++)
    p[i] = v;
  return *HIDE(p + 3);
}

static APART int plain(int v) {
  int cells[8];
  for (int i = 0; i < 8; i++)
    HIDE(&cells[0])[i] = v;
  return cells[3];
}

APART int f(int *a) {
  int *restrict p = a;
  *p = through(1) + plain(2) + through(3);
  return *p;
}

int main(void) {
  int x;
  CHECK(f(&x) == 6);
}
