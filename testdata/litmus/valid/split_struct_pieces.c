/* A holder with padding, bit-fields and a union is copied whole and in part. */
#include "litmus.h"

struct mixed {
  char tag;
  int *restrict p;
  unsigned low : 3, high : 9;
  union { long wide; short narrow[4]; };
  long double real;
  _Bool flag;
};

APART long f(int *a, int i) {
  struct mixed s;
  memset(&s, 1, sizeof s);
  s.p = a, s.high = 300, s.real = 2.5, s.narrow[i] = 0;
  {
    struct mixed t = s;
    t.low += 2;
    *t.p = t.low + t.high + t.tag + t.flag + (int)(t.real * 2);
    memcpy((char *)&s.wide + 1, &t.tag, 1);
  }
  return *s.p + s.narrow[1] + s.low;
}

int main(void) {
  int x;
  CHECK(f(&x, HIDE(2)) == 310 + 257 + 1);
}
