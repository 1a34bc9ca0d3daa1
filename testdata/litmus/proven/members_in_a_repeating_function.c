/* Two members, and two globals, stay apart in a function that LLVM may come to inline into a loop. */
#include "litmus.h"

struct pair { int *restrict to, *restrict mark; };
int *restrict to, *restrict mark;

static void members(struct pair *s, int n) {
  *s->mark = 7;
  for (int i = 0; i < n; i++)
    s->to[i] += i;
  PROVEN(*s->mark == 7);
}

static void globals(int n) {
  *mark = 7;
  for (int i = 0; i < n; i++)
    to[i] += i;
  PROVEN(*mark == 7);
}

void (*volatile call_members)(struct pair *, int) = members;
void (*volatile call_globals)(int) = globals;

int main(void) {
  static int data[41], more[41];
  struct pair s = {data, data + 40};
  to = more, mark = more + 40;
  call_members(&s, 40);
  call_globals(40);
}
