/* An accessor that may throw, called where there is something to clean up. */
#include "litmus.h"

#include <stdexcept>

struct View {
  int *restrict data;
  int size;

  int &at(int i) const {
    if (i >= size)
      throw std::out_of_range("at");
    return data[i];
  }
};

int cleaned;

struct Cleanup {
  ~Cleanup() { cleaned++; }
};

APART int f(View u, View v, int i) {
  int step = 0;
  try {
    Cleanup c;
    u.at(0) = 1;
    step++;
    v.at(i) = 2;
    step++;
    PROVEN(u.at(0) == 1);
  } catch (std::out_of_range &) {
    return 10 + step;
  }
  return step;
}

int main() {
  int x, y;
  CHECK(f({&x, 1}, {&y, 1}, 0) == 2);
  CHECK(f({&x, 1}, {&y, 1}, 1) == 11);
  CHECK(f({&x, 0}, {&y, 1}, 0) == 10);
  CHECK(cleaned == 3);
}
