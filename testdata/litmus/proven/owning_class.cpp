/* Two members of a class with a destructor, passed by invisible reference. */
#include "litmus.h"

struct Buffers {
  int *restrict p, *restrict q;
  Buffers() : p(new int), q(new int) {}
  Buffers(const Buffers &) = delete;
  ~Buffers() { delete p, delete q; }
};

APART void f(Buffers b) {
  *b.p = 1;
  *b.q = 2;
  PROVEN(*b.p == 1);
}

int main() { f(Buffers()); }
