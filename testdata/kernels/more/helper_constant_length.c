/* A helper with restrict parameters whose length is a constant at the call. */
#define ARRAYS(X) X(uint8_t, out) X(uint8_t, a) X(uint8_t, b)
#include "kernel.h"

HELPER void exclusive_or(uint8_t *__restrict r, const uint8_t *__restrict a, const uint8_t *__restrict b, int n) BODY({
  for (int i = 0; i < n; i++)
    r[i] = a[i] ^ b[i];
})

BEGIN
  uint8_t *out = A(out), *a = A(a), *b = A(b);
  for (int i = 0; i < 4 * n; i += 16)
    exclusive_or(out + i, a + i, b, 16);
END
