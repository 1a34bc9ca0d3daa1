/* Only the outer pointer is restrict in one, and only the inner in the other. */
#include "litmus.h"

APART int f(int **restrict rows, int *restrict *s, int *restrict *t) {
  *rows[0] = 1;
  *rows[1] = 2;
  *s[0] = 3;
  *t[0] = 4;
  return *rows[0] * 10 + *s[0];
}

int main(void) {
  int x, y, *rows[2] = {&x, &x};
  int *restrict p = &y;
  CHECK(f(HIDE(rows), HIDE(&p), HIDE(&p)) == 24);
}
