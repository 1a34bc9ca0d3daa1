/* Two local arrays whose constructors are out of sight. */
#include "litmus.h"

struct Array {
  int *restrict data;

  APART Array() : data(new int[1]) {}
  ~Array() { delete[] data; }
  int &operator[](int i) { return data[i]; }
};

APART void f() {
  Array u, v;
  u[0] = 1;
  v[0] = 2;
  PROVEN(u[0] == 1);
}

int main() { f(); }
