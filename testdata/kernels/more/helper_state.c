/* A helper with restrict parameters that updates the same state at each call. */
#define ARRAYS(X) X(uint32_t, state) X(uint32_t, out) X(uint32_t, in)
#include "kernel.h"

HELPER void mix(uint32_t *__restrict state, uint32_t *__restrict out, const uint32_t *__restrict in) BODY({
  state[0] += *in;
  state[1] ^= state[0] << 7 | state[0] >> 25;
  *out = state[0] + state[1];
})

BEGIN
  uint32_t *state = A(state), *out = A(out), *in = A(in);
  for (int i = 0; i < n; i++)
    mix(state, out + i, in + i);
END
