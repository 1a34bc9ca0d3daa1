/* A straight-line helper with restrict parameters: cross products. */
#define ARRAYS(X) X(float, out) X(float, a) X(float, b)
#include "kernel.h"

HELPER void cross(float *__restrict r, const float *__restrict a, const float *__restrict b) BODY({
  r[0] = a[1] * b[2] - a[2] * b[1];
  r[1] = a[2] * b[0] - a[0] * b[2];
  r[2] = a[0] * b[1] - a[1] * b[0];
})

BEGIN
  float *out = A(out), *a = A(a), *b = A(b);
  for (int i = 0; i < n; i++)
    cross(out + 3 * i, a + 3 * i, b + 3 * i);
END
