/* Volatile accesses are all made, in a block where others are merged. */
#include "litmus.h"

#include <signal.h>
#include <sys/mman.h>

static int *page, faults;

static void allow(int signal) {
  faults++;
  mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

APART void f(volatile int *a, int *b, int n) {
  for (int i = 0; i < n; i++) {
    volatile int *restrict p = a;
    b[i] = i;
    (void)*p;
  }
}

int main(void) {
  int b[2];
  page = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal(SIGSEGV, allow);
  signal(SIGBUS, allow);
  f(page, b, HIDE(2));
  CHECK(*HIDE(&faults) == 1);
}
