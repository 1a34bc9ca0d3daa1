/* The memory behind a restrict global is filled and read by name in other functions. */
#include "litmus.h"

static int cells[4];
int *restrict cursor;

static void fill(void) { cells[0] = 1; }
static void bump(void) { *cursor += 1; }
static int peek(void) { return cells[0]; }

int main(void) {
  cursor = HIDE(&cells[0]);
  fill();
  bump();
  CHECK(peek() == 2);
}
