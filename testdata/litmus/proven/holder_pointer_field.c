/* A byte stored through a member does not change the member itself. */
#include "litmus.h"

struct writer { char *restrict out; char *end; };

APART void f(struct writer *w) {
  char *end = w->end;
  w->out[0] = 1;
  w->out[1] = 2;
  PROVEN(w->end == end && w->out[0] == 1);
}

int main(void) {
  char text[2];
  struct writer w = {text, text + 2};
  f(&w);
}
