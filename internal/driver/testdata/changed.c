#include "common.h"
#include "extras.h"

/* With the facts, the load is forwarded and the function returns 1. */
float probe(struct pair *s, float *a, float *b) {
    float *__restrict p = a;
    float *__restrict q = b;
    *p = 1;
    *q = 2;
    return *p;
}
