/* Two instances of a template have one layout, and only one has restrict members. */
#include "litmus.h"

template <class Pointer> struct Pair {
  Pointer p, q;

  APART int run() {
    *p = 1;
    *q = 2;
    return *p;
  }
};

int main() {
  int x, y, z;
  Pair<int *restrict> unique{&x, &y};
  Pair<int *> shared{&z, &z};
  CHECK(HIDE(&unique)->run() == 1);
  CHECK(HIDE(&shared)->run() == 2);
}
