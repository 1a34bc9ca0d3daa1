/* A destructor of an outer object runs after p's block, also when unwinding. */
#include "litmus.h"

struct Add {
  int *to;
  ~Add() { *to += 10; }
};

static void check(int v) {
  if (v)
    throw v;
}

APART void f(int *a, int *b, int fail) {
  Add add{b};
  {
    int *restrict p = a;
    *p = 1;
    check(fail);
    *p = 2;
  }
}

int main() {
  int x;
  f(&x, &x, HIDE(0));
  CHECK(x == 12);
  try {
    f(&x, &x, HIDE(1));
  } catch (int) {
  }
  CHECK(x == 11);
}
