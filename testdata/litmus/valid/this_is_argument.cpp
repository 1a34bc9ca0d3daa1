/* The argument may be the object itself. */
#include "litmus.h"

struct Vector {
  int *restrict data;
  int size;

  APART void add_shifted(const Vector &other) {
    for (int i = 1; i < size; i++)
      data[i] += other.data[i - 1];
  }
};

int main() {
  int a[40] = {1};
  Vector v{a, 40};
  v.add_shifted(*HIDE(&v));
  CHECK(v.data[39] == 1);
}
