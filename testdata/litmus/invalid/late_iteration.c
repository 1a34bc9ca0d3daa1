/* Only the last execution of the block breaks its promise. */
#include "litmus.h"

APART void f(int *a, int *b, int n) {
  for (int i = 0; i < n; i++) {
    int *restrict p = a + i;
    *p = i;  // conflict
    *b = -i; // conflict
  }
}

int main(void) {
  int a[100];
  f(a, a + 99, HIDE(100));
}
