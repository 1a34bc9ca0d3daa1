/* Origins cross every kind of call, and blocks end however they are left. */
#include "check.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>

struct two { int *a, *b; };
struct big { long pad[4]; int *p; };

APART struct two both(int *a, int *b) { return (struct two){a, b}; }
APART void set_big(struct big b) { *b.p = 2; } // conflict byval
APART int *same(int *p) { return p; }
int *(*volatile indirect)(int *) = same;

APART void results(int *restrict p, int *q) {
  struct two t = both(p, q);
  *p = 0;
  *indirect(t.a) = 1; // conflict result
  *indirect(t.b) = 2; // conflict result
}

APART void in_memory(int *restrict p, int *q) {
  set_big((struct big){.p = p});
  *p = 1; // conflict byval
  set_big((struct big){.p = q});
}

APART void set_all(int n, ...) {
  va_list list;
  va_start(list, n);
  while (n--)
    *va_arg(list, int *) = n;
  va_end(list);
}

#define P4 int *, int *, int *, int *
APART void many(P4, P4, P4, P4, int *last) { *last = 1; }

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

APART void out_of_sight(int *restrict p, char *restrict text, char *plain) {
  p[0] = 2, p[1] = 1;
  set_all(8, p, p, p, p, p, p, p, p);
  many(p, p, p, p, p, p, p, p, p, p, p, p, p, p, p, p, p);
  qsort(p, 2, sizeof *p, compare);
  char *end = plain;
  text[0] = 'x';
  strtol(text, &end, 10);
  *end = 'y';
  int *bytewise;
  int *original = p;
  for (size_t i = 0; i < sizeof p; i++)
    ((volatile char *)&bytewise)[i] = ((char *)&original)[i];
  *bytewise = 3;
}

static jmp_buf place;

APART void jumps(int *restrict p) {
  *p = 1;
  longjmp(place, 1);
}

APART void lands(int *restrict outer, int *a, int *b) {
  *outer = 1; // conflict landed
  if (!setjmp(place)) {
    int *restrict inner = a;
    jumps(inner);
  }
  *a = 2;
  *b = 3; // conflict landed
}

APART long deep(int *restrict p, int *q, long n) {
  if (!n) {
    *p = 0;   // conflict deep
    return *q; // conflict deep
  }
  p[1] += 1;
  return deep(p, q, n - 1) + p[1];
}

APART void frame(int *restrict p) { *p = 1; }
APART void callee_with_local(void) { int local; frame(&local); }

APART void frames_start_clean(int *restrict live) {
  *live = 0;
  for (int i = 1; i < 4; i++) {
    int vla[i];
    vla[0] = 0;
    frame(vla);
    callee_with_local();
  }
}

static int shared;

APART void *worker(void *own) {
  for (int i = 0; i < 1000; i++) {
    int *restrict p = own;
    *p += shared;
  }
  int *restrict p = own;
  *p = 1;             // conflict thread
  *(int *)own = 2;    // conflict thread
  return 0;
}

static volatile sig_atomic_t signals;
static void handler(int number) { int local; frame(&local); signals++; (void)number; }

__attribute__((disable_sanitizer_instrumentation)) APART void opts_out(int *restrict p, int *q) {
  *p = 1;
  *q = 2;
  CHECK(*p == 2);
}

APART int *tail(int *restrict p) {
  *p = 1;
  __attribute__((musttail)) return same(p);
}

/* Without lifetime markers, the first block is seen to end only after the next declaration. */
APART void after_a_block(int *a, int *b) {
  {
    int *restrict first = a;
    frame(first);
  }
  int *restrict p = a;
  *same(p) = 1; // conflict sibling
  *b = 2;       // conflict sibling
}

int main(void) {
  static int x[2], y, cells[4];
  char text[2] = "";
  results(x, x);
  in_memory(x, x);
  out_of_sight(x, text, text);
  lands(x, &y, x);
  deep(x, x, 100000);
  frames_start_clean(x);
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], 0, worker, &cells[i]);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], 0);
  signal(SIGUSR1, handler);
  {
    int *restrict p = x;
    *p = 1;
    raise(SIGUSR1);
    CHECK(signals == *p);
  }
  after_a_block(x, x);
  opts_out(x, x);
  *tail(x) = 2;
}
