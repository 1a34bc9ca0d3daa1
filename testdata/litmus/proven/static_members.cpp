/* Static data members and variables in a namespace. */
#include "litmus.h"

struct Pool { static int *restrict p; };
int *restrict Pool::p;
namespace detail { int *restrict q; }

APART void f() {
  *Pool::p = 1;
  *detail::q = 2;
  PROVEN(*Pool::p == 1);
}

int main() {
  Pool::p = new int, detail::q = new int;
  f();
}
