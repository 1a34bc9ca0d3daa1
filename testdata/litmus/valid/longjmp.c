/* longjmp ends the block. */
#include "litmus.h"

#include <setjmp.h>

static jmp_buf back;

APART void leave(int *a) {
  int *restrict p = a;
  *p += 1;
  longjmp(back, 1);
}

APART int f(int *a, int *b) {
  if (setjmp(back))
    return *b += 10;
  {
    int *restrict p = a;
    *p = 1;
    leave(p);
    *p = 100;
  }
  return 0;
}

int main(void) {
  int x;
  CHECK(f(&x, &x) == 12);
}
