/* A restrict global and a named variable. */
#include "litmus.h"

int *restrict p;
int named;

APART void f(void) {
  *p = 1;    // conflict
  named = 2; // conflict
}

int main(void) {
  p = HIDE(&named);
  f();
}
