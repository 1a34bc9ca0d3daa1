/* A restrict reference as a local. */
#include "litmus.h"

APART void f(int *a, int *b) {
  int &restrict r = *a;
  r = 1;
  *b = 2;
  PROVEN(r == 1);
}

int main() {
  int x, y;
  f(&x, &y);
}
