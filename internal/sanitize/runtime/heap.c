/* Watches the allocator, so that a block which code out of sight frees and reuses starts clean.
 * Only dynamically linked programs get this file. Its definitions are weak, so a program's own
 * allocator wins, and they pass every call on to the next allocator in line. */
#include "rsan.h"

#include <dlfcn.h>
#include <malloc.h>

void __rsan_fresh(u64 address, u64 size);
void __rsan_free(const Site *site, Origin o, void *block, u64 size);

#define WRAPPER API __attribute__((weak))

/* dlsym may allocate, and copes with a refusal. */
static __thread bool resolving __attribute__((tls_model("initial-exec")));

static void *resolve(void **cache, const char *name) {
  void *next = __atomic_load_n(cache, __ATOMIC_RELAXED);
  if (UNLIKELY(!next) && !resolving) {
    resolving = true;
    __atomic_store_n(cache, next = dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
    resolving = false;
  }
  return next;
}

#define NEXT(name)                                                                                 \
  static void *cache;                                                                              \
  __typeof__(name) *next = resolve(&cache, #name)

static void *fresh(void *block, size_t size) {
  if (hot.promises && block)
    __rsan_fresh((u64)block, size);
  return block;
}

WRAPPER void *malloc(size_t size) {
  NEXT(malloc);
  return next ? fresh(next(size), size) : 0;
}

WRAPPER void *calloc(size_t count, size_t size) {
  NEXT(calloc);
  return next ? fresh(next(count, size), count * size) : 0;
}

WRAPPER void *realloc(void *block, size_t size) {
  NEXT(realloc);
  return next ? fresh(next(block, size), size) : 0;
}

WRAPPER void *aligned_alloc(size_t alignment, size_t size) {
  NEXT(aligned_alloc);
  return fresh(next(alignment, size), size);
}

WRAPPER void *memalign(size_t alignment, size_t size) {
  NEXT(memalign);
  return fresh(next(alignment, size), size);
}

WRAPPER int posix_memalign(void **block, size_t alignment, size_t size) {
  NEXT(posix_memalign);
  int error = next(block, alignment, size);
  if (!error)
    fresh(*block, size);
  return error;
}

WRAPPER void free(void *block) __attribute__((alias("__rsan_heap_free")));

API void __rsan_heap_free(void *block) {
  NEXT(free);
  if (hot.promises && block && hot.released[2] == (u64)block)
    __rsan_free((const Site *)hot.released[0], hot.released[1], block, ASK_MALLOC);
  hot.released[2] = 0;
  if (next)
    next(block);
}
