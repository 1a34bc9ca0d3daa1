/* The block repeats only when LTO inlines it from another file. */
#include "litmus.h"

struct pair { int *restrict to, *restrict from; };

HELPER void copy(int *to, int *from);
HELPER void copy_pair(struct pair *s);

#if CALLEES
void copy(int *to, int *from) {
  int *restrict p = to;
  *p = *from + 1;
}

void copy_pair(struct pair *s) { *s->to = *s->from + 1; }
#endif

#if CALLERS
APART void f(int *to, int *from, int *to2, int *from2) {
  for (int i = 0; i < 64; i++)
    copy(to + i, from + i);
  for (int i = 0; i < 64; i++) {
    struct pair s = {to2 + i, from2 + i};
    copy_pair(&s);
  }
}

int main(void) {
  int a[65] = {0}, b[65] = {0};
  f(HIDE(a + 1), HIDE(a), HIDE(b + 1), HIDE(b));
  CHECK(a[64] == 64 && b[64] == 64);
}
#endif
