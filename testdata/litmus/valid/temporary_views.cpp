/* Temporary views of one array, each dead before the next is made. */
#include "litmus.h"

struct View {
  int *restrict data;
  int &operator[](long i) const { return data[i]; }
};

APART int f(int *a, int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    View{a}[0] = i;
    View{b}[0] += 1;
    sum += View{a}[0];
  }
  return sum;
}

int main() {
  int x;
  CHECK(f(&x, &x, HIDE(4)) == 10);
}
