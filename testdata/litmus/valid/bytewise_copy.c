/* A pointer copied a byte at a time is still based on p. */
#include "litmus.h"

APART int f(int *a) {
  int *restrict p = a;
  int *from = p, *to;
  for (size_t i = 0; i < sizeof to; i++)
    ((char *)&to)[i] = ((char *)&from)[i];
  *p = 1;
  *to = 2;
  return *p;
}

int main(void) {
  int x;
  CHECK(f(&x) == 2);
}
