/* restrict under typedefs and const, on a local and on members. */
#include "litmus.h"

typedef int *pointer;
typedef pointer restrict unique;
typedef const unique fixed;
struct pair { fixed p; unique q; };

APART void f(struct pair *s, int *a) {
  fixed r = a;
  *r = 3;
  *s->p = 1;
  *s->q = 2;
  PROVEN(*s->p == 1 && *r == 3);
}

int main(void) {
  int x, y, z;
  struct pair s = {&x, &y};
  f(&s, &z);
}
