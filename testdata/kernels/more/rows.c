/* A vertical blur with restrict rows declared inside the outer loop. */
#define ARRAYS(X) X(float, out) X(float, in) X(float, weight)
#include "kernel.h"

BEGIN
  int width = n / 16;
  for (int y = 1; y < 31; y++) {
    float *__restrict row = A(out) + y * width;
    const float *__restrict above = A(in) + (y - 1) * width;
    const float *__restrict here = A(in) + y * width;
    const float *__restrict below = A(in) + (y + 1) * width;
    const float *__restrict w = A(weight);
    for (int x = 0; x < width; x++)
      row[x] = w[0] * above[x] + w[1] * here[x] + w[2] * below[x];
  }
END
