/* Another thread fills the buffer between a release and an acquire. */
#include "litmus.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_int turn;
static int cell;

static void *writer(void *unused) {
  while (atomic_load(&turn) != 1)
    sched_yield();
  cell = 2;
  atomic_store(&turn, 2);
  return unused;
}

APART int f(int *a) {
  int *restrict p = a;
  *p = 1;
  atomic_store(&turn, 1);
  while (atomic_load(&turn) != 2) {
  }
  return *p;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, writer, 0);
  CHECK(f(HIDE(&cell)) == 2);
  pthread_join(thread, 0);
}
