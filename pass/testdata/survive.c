// One function for each of LLVM's passes that lowered facts must get through. Compile with -D and its name.
#if deadargelim
static __attribute__((noinline)) int twice(int *a, int unused, int *b) {
  int *restrict p = a, *restrict q = b;
  *p = 41;
  *q = 2;
  return *p + 1;
}
int f(int *a, int *b, int n) { return twice(a, n, b); }

#elif rotate
void f(int *a, int *b, long n) {
  int *restrict to = a, *restrict bound = b;
  for (long i = 0; i < *bound; i++) to[i] = 0;
}

#elif unroll
void f(int *a, int *b, long n) {
  int *restrict to = a, *restrict k = b;
#pragma clang loop unroll_count(4)
  for (long i = 0; i < 400; i++) to[i] = *k;
}

#elif vectorize
struct planes { float *restrict to, *restrict from; };
void f(struct planes *s, long n) {
  for (long i = 0; i < n; i++) s->to[i] += s->from[i];
}

#elif slp
void f(float *a, float *b, float *c) {
  float *restrict to = a, *restrict x = b, *restrict y = c;
  to[0] = x[0] * y[0];
  to[1] = x[1] * y[1];
  to[2] = x[2] * y[2];
  to[3] = x[3] * y[3];
}
#endif
