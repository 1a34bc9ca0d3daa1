/* strchr, strtol and memcpy give back pointers based on their argument. */
#include "litmus.h"

APART int f(char *text) {
  char *restrict p = text;
  char *end, *comma = strchr(p, ',');
  strtol(p, &end, 10);
  char *copy = memcpy(p + 3, "x", 1);
  p[2] = 1;
  *comma = 2;
  int sum = p[2];
  *end = 30;
  sum += p[2];
  p[3] = 0;
  *copy = 100;
  return sum + p[3];
}

int main(void) {
  char text[] = "12,4";
  CHECK(f(text) == 132);
}
