/* Restrict rows of run-time length 3, where any cost for each row shows. */
#define ARRAYS(X) X(float, y) X(float, m) X(float, x)
#include "kernel.h"

BEGIN
  int width = n / 341;
  for (int r = 0; r < n; r++) {
    float *__restrict sum = A(y) + r;
    const float *__restrict row = A(m) + r * width;
    *sum = 0;
    for (int k = 0; k < width; k++)
      *sum += row[k] * A(x)[k];
  }
END
