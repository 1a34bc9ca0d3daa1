/* One translation unit, so that the paths taken at every access inline across files. */
#include "rsan.h"

#pragma clang section text = "rsan_text"

static void forget_young(Thread *t);
static void forget_old(Thread *t);
static void report(Thread *t, Conflict c, const Record *first, const Record *second, u64 address, u64 size);
static void fatal(const char *message) __attribute__((noreturn));

#include "thread.c"

#include "blocks.c"
#include "sets.c"

#include "origins.c"

#include "rules.c"

#include "states.c"

#include "shadow.c"

#include "recent.c"

#include "access.c"

#include "libc.c"
#include "options.c"
#include "stack.c"

#include "report.c"
