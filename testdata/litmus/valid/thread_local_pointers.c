/* Each thread has its own restrict global, and its own target. */
#include "litmus.h"

#include <pthread.h>

static _Thread_local int *restrict mine;

static void *work(void *cells) {
  mine = cells;
  for (int i = 0; i < 1000; i++)
    mine[i & 3] += 1;
  return (void *)(intptr_t)mine[0];
}

int main(void) {
  pthread_t threads[2];
  void *result;
  for (int t = 0; t < 2; t++)
    pthread_create(&threads[t], 0, work, calloc(4, sizeof(int)));
  for (int t = 0; t < 2; t++) {
    pthread_join(threads[t], &result);
    CHECK((intptr_t)result == 250);
  }
}
