/* A helper with restrict parameters and short constant loops: 4 x 4 matrices. */
#define ARRAYS(X) X(float, out) X(float, m) X(float, v)
#include "kernel.h"

HELPER void apply(float *__restrict r, const float *__restrict m, const float *__restrict v) BODY({
  for (int i = 0; i < 4; i++) {
    r[i] = 0;
    for (int k = 0; k < 4; k++)
      r[i] += m[4 * k + i] * v[k];
  }
})

BEGIN
  for (int i = 0; i < n; i++)
    apply(A(out) + 4 * i, A(m), A(v) + 4 * i);
END
