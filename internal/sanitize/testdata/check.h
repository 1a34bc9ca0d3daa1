/* A line with "// conflict NAME" must be reported together with the other line of that name.
 * The programs run with halt_on_error=0, and any other report fails the test. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#define restrict __restrict
#endif

#define APART __attribute__((noinline))
#define CHECK(c) ((c) ? (void)0 : (fprintf(stderr, "%s:%d: wrong: %s\n", __FILE__, __LINE__, #c), _Exit(3)))
