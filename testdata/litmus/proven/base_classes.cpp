/* Members that come from two base classes. */
#include "litmus.h"

struct Source { int *restrict in; };
struct Sink { int *restrict out; };

struct Filter : Source, Sink {
  APART void step() {
    *in = 1;
    *out = 2;
    PROVEN(*in == 1);
  }
};

int main() {
  int x, y;
  Filter f{{&x}, {&y}};
  f.step();
}
