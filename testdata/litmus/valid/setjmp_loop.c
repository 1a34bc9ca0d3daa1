/* The block repeats by longjmp, with no loop in the control-flow graph. */
#include "litmus.h"

#include <setjmp.h>

static jmp_buf again;

APART int f(int *a, int *b) {
  volatile int i = 0, sum = 0;
  *b = 0;
  setjmp(again);
  {
    int *restrict p = a;
    if (i & 1)
      sum += *b;
    else
      *p += 1;
  }
  if (++i < 10)
    longjmp(again, 1);
  return sum;
}

int main(void) {
  int x;
  CHECK(f(&x, &x) == 15);
}
