/* rows[i] and rows[i + 1] differ in each iteration, but the next iteration reads what this one wrote. */
#include "litmus.h"

APART void f(int *restrict *rows, int count, int n) {
  for (int r = 0; r + 1 < count; r++)
    for (int i = 0; i < n; i++)
      rows[r + 1][i] = rows[r][i] + 1;
}

APART void g(int *restrict *rows) {
  for (int r = 0; r < 4; r++)
    *rows[r + 1] = *rows[r] + 1;
}

int main(void) {
  int cells[5][20] = {{0}};
  int *restrict rows[5] = {cells[0], cells[1], cells[2], cells[3], cells[4]};
  f(rows, HIDE(5), HIDE(20));
  CHECK(rows[4][19] == 4);
  *rows[0] = 10;
  g(HIDE(&rows[0]));
  CHECK(*rows[4] == 14);
}
