#include "common.h"
#include "extras.h"

/* Only clang's front end can tell that nothing here gains. */
int sum(const int *p, int n) {
#ifdef NEVER
    const int *__restrict q = p;
#endif
    return n ? *p + sum(p + 1, n - 1) : 0;
}
