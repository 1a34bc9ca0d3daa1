/* Two member views are exchanged with std::swap at each step. */
#include "litmus.h"

#include <utility>

struct View {
  int *restrict data;
  int &operator[](long i) const { return data[i]; }
};

struct Grid {
  View now, next;

  APART int run(int steps, int n) {
    for (int t = 0; t < steps; t++) {
      for (int i = 0; i < n; i++)
        next[i] = now[i] + 1;
      std::swap(now, next);
    }
    return now[0];
  }
};

int main() {
  Grid *g = new Grid{{new int[20]()}, {new int[20]()}};
  CHECK(g->run(HIDE(5), HIDE(20)) == 5);
}
