#include "common.h"
#include "extras.h"

/* The scan sees that nothing here can gain. */
int sum(const int *p, int n) { return n ? *p + sum(p + 1, n - 1) : 0; }
