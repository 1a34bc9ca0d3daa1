/* A helper with a cleanup and a handler of its own is called inside another try. */
#include "litmus.h"

static int trail;

struct Mark {
  int digit;
  ~Mark() { trail = trail * 10 + digit; }
};

APART void raise(int kind) {
  if (kind == 1)
    throw 1;
  if (kind == 2)
    throw 'c';
}

static void helper(int *restrict p, int kind) {
  Mark mark{1};
  try {
    *p += 1;
    raise(kind);
  } catch (char) {
    *p += 10;
  }
}

static void cleans_only(int *restrict p, int kind) {
  Mark mark{2};
  helper(p, kind);
}

APART void f(int *a, int n) {
  for (int kind = 0; kind < n; kind++)
    try {
      cleans_only(a, kind);
    } catch (int) {
      *a += 100;
    }
}

int main() {
  int x = 0;
  f(&x, HIDE(3));
  CHECK(x == 113 && trail == 121212);
}
