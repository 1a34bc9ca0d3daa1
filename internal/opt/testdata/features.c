// As many kinds of instruction and constant as C reaches. It needs no header, so any target takes it.
typedef float floats __attribute__((vector_size(16)));
typedef int ints __attribute__((vector_size(16)));
struct __attribute__((packed)) packed { char c; long long l; };
struct big { double d[6]; int bits : 3; struct big *next; };
union pun { float f; int i; };

const char text[] = "quote \" brace } semicolon ; ptr \xff";
struct packed table[2] = {{1, -1}, {2, 1LL << 62}};
long long *inner = (long long *)((char *)table + 1);
long double fraction = 0.1L;
_Thread_local int mine __attribute__((aligned(64)));
int spaced __asm__("a name with spaces") = 3;
static int target(int x) { return x + spaced; }
int another(int) __attribute__((weak, alias("target")));
__attribute__((constructor)) static void first(void) { mine = 1; }
__asm__(".text");

void sink(void *, ...);

int jump(int i) {
  static void *const labels[] = {&&one, &&two};
  goto *labels[i & 1];
one:
  return 1;
two:
  return 2;
}

int choose(unsigned char c) {
  switch (c) {
  case 0: case 200: return jump(c);
  case 7: sink(0); return 4;
  default: __builtin_unreachable();
  }
}

floats shuffle(floats a, floats b, ints c, int i) {
  a[i] = -b[2];
  return __builtin_shufflevector(a, b, 0, 5, -1, 7) * __builtin_convertvector(c < 3, floats);
}

int atomics(_Atomic int *p, int old, volatile int *v) {
  __c11_atomic_thread_fence(__ATOMIC_ACQUIRE);
  __c11_atomic_signal_fence(__ATOMIC_SEQ_CST);
  __c11_atomic_compare_exchange_weak(p, &old, *v, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
  *p = old;
  return *p + __c11_atomic_fetch_xor(p, 2, __ATOMIC_RELEASE);
}

double variadic(int n, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, n);
  double sized[n];
  for (int i = 0; i < n; i++) sized[i] = __builtin_va_arg(list, double);
  sink(sized, n, 1.5f);
  __builtin_va_end(list);
  return __builtin_isnan(*sized) ? __builtin_inf() : __builtin_fmod(sized[1], 3);
}

struct big copy(struct big b, _Complex float z, union pun u) {
  b.bits = u.i >> 3;
  b.d[1] = __real__(z * z);
  if (__builtin_expect(__builtin_add_overflow(u.i, b.bits, &u.i), 0)) __builtin_trap();
  b.next = __builtin_assume_aligned(b.next, 32);
  return b;
}

int assembly(int x) {
  __asm__ volatile("" : "+r"(x) : : "memory");
#ifndef __wasm__
  __asm__ goto("" : : "r"(x) : : out);
#endif
  return x;
out:
  return 0;
}

static inline void add(float *restrict a, const float *restrict b, int n) {
  for (int i = 0; i < n; i++) a[i] += b[i] / (unsigned)i;
}
void loops(float *a, float *b, int n, void (*then)(float *)) {
  add(a, b, n);
  then(a);
}
