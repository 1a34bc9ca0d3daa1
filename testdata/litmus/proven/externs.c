/* Restrict variables and a struct that this file only declares. */
#include "litmus.h"

struct pair { int *restrict p, *restrict q; };
extern int *restrict in, *restrict out;
extern struct pair both;

/* The definitions are out of the compiler's sight. */
__asm__(".comm in,8,8\n.comm out,8,8\n.comm both,16,8");

APART void f(void) {
  *in = 1;
  *out = 2;
  PROVEN(*in == 1);
}

APART void g(void) {
  *both.p = 1;
  *both.q = 2;
  PROVEN(*both.p == 1);
}

int main(void) {
  in = malloc(sizeof(int)), out = malloc(sizeof(int));
  both.p = malloc(sizeof(int)), both.q = malloc(sizeof(int));
  f();
  g();
}
