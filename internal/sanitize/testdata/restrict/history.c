/* An old access is still known after many blocks, and through every form that history takes. */
#include "check.h"

static volatile int sink;

APART void busy(int *restrict to, const int *restrict from, int n) {
  for (int i = 0; i < n; i++) {
    to[i] = from[i];
    sink = i;
  }
}

APART void long_ago(int *restrict p, int *q, int *room) {
  sink = *p; // conflict old
  for (int i = 0; i < 30000; i++)
    busy(room + i % 500, room + 1000 + i % 300, 60);
  *q = 1; // conflict old
}

/* The write agrees with the last read, but not with the one before. */
APART void readers(int *restrict p, int *q) {
  sink = *q; // conflict readers
  sink = *p;
  *p = 1;    // conflict readers
}

APART void bytes_of_a_word(char *restrict p, char *q, int *words) {
  for (int i = 0; i < 200; i++)
    sink = ((int *)p)[1 + i];
  sink = *words;
  p[0] = 1;
  q[1] = 1;
  p[2] = 1;              // conflict word
  sink = ((short *)q)[1]; // conflict word
}

APART void scattered(int *restrict p, int *q, const int *index, int n) {
  for (int i = 0; i < n; i++)
    p[index[i]] = i; // conflict scattered
  for (int i = 0; i < n; i++)
    sink = q[index[i] + 1];
  sink = q[index[n - 1]]; // conflict scattered
}

struct rows { int *restrict p; };

APART void many_objects(struct rows *r, int n) {
  for (int i = 0; i < n; i++)
    *r[i].p = i; // conflict rows // conflict rows
}

APART void fill(int *restrict p, int n) {
  *p = n; // conflict nested
  if (n)
    fill(p + 4, n - 1);
}

/* Each cell's last write is based on one more pointer than its neighbour's. */
APART void after_recursion(int *restrict p, int *q, int n) {
  fill(p, n - 1);
  for (int i = 0; i < n - 1; i++)
    sink = p[4 * i];
  sink = q[4 * (n - 1)]; // conflict nested
}

int main(void) {
  enum { N = 50000 };
  int *room = calloc(4 * N, sizeof *room), *index = malloc(N * sizeof *index), x = 0;
  struct rows *r = malloc(N * sizeof *r);
  for (int i = 0; i < N; i++) {
    index[i] = i * 7919 % N * 4;
    r[i].p = room + (i < N - 1 ? i : 0);
  }
  long_ago(&x, &x, room);
  readers(&x, &x);
  bytes_of_a_word((char *)room, (char *)room, &x);
  scattered(room, room, index, N);
  many_objects(r, N);
  after_recursion(room, room, N);
}
