/* A helper that calls setjmp needs a frame of its own. */
#include "litmus.h"

#include <setjmp.h>

static jmp_buf back;

static void fail(void) { longjmp(back, 1); }

static int attempt(int *restrict p) {
  if (setjmp(back))
    return 1;
  *p += 1;
  fail();
  return 0;
}

APART int f(int *a, int n) {
  int failures = 0;
  for (int i = 0; i < n; i++)
    failures += attempt(a) * (i + 1);
  return failures;
}

int main(void) {
  int x = 0;
  CHECK(f(&x, HIDE(4)) == 10 && x == 4);
}
