/* A helper for another processor stays out of its caller. */
#include "litmus.h"

#ifdef __x86_64__
#include <nmmintrin.h>

__attribute__((target("sse4.2"))) static unsigned fast(const unsigned *restrict p) { return _mm_crc32_u32(0, *p) ? *p : 0; }
#define HAS_FAST __builtin_cpu_supports("sse4.2")
#else
#define fast(p) 0
#define HAS_FAST 0
#endif

APART unsigned f(unsigned *a, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) {
    unsigned *restrict p = a + i;
    sum += HAS_FAST ? fast(p) : *p;
  }
  return sum;
}

int main(void) {
  unsigned a[3] = {1, 2, 3};
  CHECK(f(a, HIDE(3)) == 6);
}
