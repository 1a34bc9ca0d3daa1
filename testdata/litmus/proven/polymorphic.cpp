/* Members of a class with virtual functions, one of them inherited. */
#include "litmus.h"

struct Stage {
  int *restrict in;
  virtual void step() = 0;
};

struct Gain : Stage {
  int *restrict out;

  APART void step() override {
    *in = 1;
    *out = 2;
    PROVEN(*in == 1);
  }
};

int main() {
  int x, y;
  Gain g;
  g.in = &x, g.out = &y;
  HIDE(static_cast<Stage *>(&g))->step();
}
