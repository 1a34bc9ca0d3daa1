/* A histogram whose total and limits sit beside its bins. */
#define ARRAYS(X) X(int, bins) X(int, values)
#include "kernel.h"

struct histogram {
  int *__restrict bins;
  int shift, limit, total, clipped;
};

APART void count(struct histogram *h, const int *__restrict values, int n) {
  for (int i = 0; i < n; i++) {
    int bin = values[i] >> h->shift;
    h->clipped += bin > h->limit;
    h->bins[bin > h->limit ? h->limit : bin]++;
    h->total++;
  }
}

BEGIN
  struct histogram h = {A(bins), 1, 500, 0, 0};
  count(&h, A(values), n);
  A(bins)[600] = h.total + h.clipped;
END
