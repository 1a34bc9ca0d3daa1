/* What the C library's functions touch. */
#include <dlfcn.h>
#include <malloc.h>

void __rsan_heap_free(void *) __attribute__((weak)); /* the free of heap.c */

/* How many bytes a function touches, given its pointers a and b and its count n; see library.go. */
enum { STRING, STRING_UP_TO, COMMON_PREFIX, UP_TO_RESULT, PAST_RESULT };

API u64 __rsan_length(u64 how, const char *a, const char *b, u64 n) {
  u64 i = 0;
  switch (how) {
  case STRING:
    return strlen(a) + 1;
  case STRING_UP_TO:
    i = strnlen(a, n);
    return MIN(i + 1, n);
  case COMMON_PREFIX:
    while (i < n && a[i] && a[i] == b[i])
      i++;
    return MIN(i + 1, n);
  case UP_TO_RESULT: /* a search of n bytes that returned b */
    return b ? (u64)(b - a) + 1 : n;
  default: /* a search of a string that returned b */
    return b ? (u64)(b - a) + 1 : strlen(a) + 1;
  }
}

/* Follows va_start. The registers that it saves, and the arguments on the stack, came by no store. */
API void __rsan_variadic(const u64 *list) {
  ENTER();
#if defined __x86_64__
  clear_slots(t, list[2], 6 * 8);
  clear_slots(t, list[1], 16 * 8);
#elif defined __aarch64__
  clear_slots(t, list[1] - 8 * 8, 8 * 8);
  clear_slots(t, list[0], 16 * 8);
#else
  clear_slots(t, list[0], 24 * 8);
#endif
}

/* Reports whether malloc_usable_size knows free's blocks. A program's own allocator may lack it. */
static bool sizes_are_known(void) {
  static int verdict;
  if (!__atomic_load_n(&verdict, __ATOMIC_RELAXED)) {
    Dl_info a, b;
    void *own = (void *)free == (void *)__rsan_heap_free ? dlsym(RTLD_NEXT, "free") : (void *)free;
    bool same = !dladdr(own, &a) || !dladdr((void *)malloc_usable_size, &b) || a.dli_fbase == b.dli_fbase;
    __atomic_store_n(&verdict, same ? 1 : -1, __ATOMIC_RELAXED);
  }
  return verdict > 0;
}

/* Precedes the release of a heap block, whose size may be ASK_MALLOC. */
API void __rsan_free(const Site *site, Origin o, void *block, u64 size) {
  if (!block)
    return;
  ENTER();
  if (size == ASK_MALLOC)
    size = sizes_are_known() ? malloc_usable_size(block) : 1;
  /* Only earlier accesses can conflict with this one, so bytes that have none need no cells. */
  u64 start = (u64)block, end = start + size;
  for (u64 address = start, stop; address < end; address = stop) {
    stop = MIN(end, (address | (CHUNK - 1)) + 1);
    bool touched = t->state_words > 1 && chunk_of(&t->shadow, address);
    for (u32 i = 0; i < t->recent_count; i++)
      touched |= t->recent_low[i] < stop && address < t->recent_high[i];
    if (touched)
      check_range(t, site, o, address, stop - address);
  }
  refresh_memory(t, start, size);
}

/* Precedes an operator delete that has no size. If it calls free, heap.c learns the size. */
API void __rsan_delete(const Site *site, Origin o, void *block) {
  if (!block)
    return;
  __rsan_access(site, o, (u64)block, 1);
  hot.released[0] = (u64)site;
  hot.released[1] = o;
  hot.released[2] = (u64)block;
}
