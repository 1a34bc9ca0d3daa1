/* Restrict pointers reached through a plain pointer to them. */
#include "litmus.h"

APART void f(int *restrict *rows) {
  *rows[0] = 1;
  *rows[1] = 2;
  PROVEN(*rows[0] == 1);
}

int main(void) {
  int x, y;
  int *restrict rows[2] = {&x, &y};
  f(rows);
}
