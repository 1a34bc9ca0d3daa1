/* A helper with restrict parameters and a real loop, called for each row. */
#define ARRAYS(X) X(float, y) X(float, m) X(float, x)
#include "kernel.h"

HELPER void axpy(float *__restrict y, const float *__restrict row, const float *__restrict a, int n) BODY({
  for (int i = 0; i < n; i++)
    y[i] = 0.5f * y[i] + *a * row[i];
})

BEGIN
  int width = n / 32;
  for (int r = 0; r < 64; r++)
    axpy(A(y), A(m) + r * width, A(x) + r, width);
END
