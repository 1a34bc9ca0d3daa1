/* A helper with restrict parameters for one element, with an invariant operand. */
#define ARRAYS(X) X(float, y) X(float, x) X(float, c)
#include "kernel.h"

HELPER void scale(float *__restrict y, const float *__restrict x, const float *__restrict c) BODY({
  *y = c[0] * *x + c[1];
})

BEGIN
  float *y = A(y), *x = A(x), *c = A(c);
  for (int i = 0; i < n; i++)
    scale(y + i, x + i, c);
END
