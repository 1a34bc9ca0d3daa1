/* Checked code around a shared library that is checked, and one that is not. */
#include "check.h"

extern "C" {
void store(int *to);
int *pass(int *p);
void call_and_catch(void (*f)(int *), void (*then)(int *), int *p);
void call_back(void (*f)(int *), int *p);
int *stash;
}

static void throws(int *cell) {
  int *restrict p = cell;
  *p = 1;
  throw 1;
}

static void plain(int *cell) { *cell = 2; }

APART void f(int *restrict p, int *q) {
  *pass(p) = 1;
  call_back(plain, p);
  *stash = 3;
  store(p);
  *p = 4; // conflict library
  store(q);
}

int main() {
  int x;
  call_and_catch(throws, plain, &x);
  f(&x, &x);
}
