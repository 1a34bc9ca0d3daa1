/* A helper with restrict parameters that stores only sometimes. */
#define ARRAYS(X) X(int, best) X(int, where) X(int, cost)
#include "kernel.h"

HELPER void relax(int *__restrict best, int *__restrict where, const int *__restrict cost, int i) BODY({
  if (*cost + i % 8 < *best + 200) {
    *where = i;
    *best = *cost;
  }
})

BEGIN
  int *best = A(best), *where = A(where), *cost = A(cost);
  for (int i = 0; i < n; i++)
    relax(best + i, where + i, cost + i, i);
END
