/* A thread's state, and the memory under it. The library never calls malloc, which it watches. */
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

API __thread Hot __rsan_hot __attribute__((tls_model("initial-exec")));

enum { TABLE = 4 * CHUNK }; /* the size of a chunk's shadow, and of its pointer slots */

static void *map(u64 size) {
  void *p = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (p == MAP_FAILED)
    fatal("out of memory");
  return p;
}

/* Doubles an array. */
static void *grow(void *old, u64 *capacity, u64 element) {
  u64 size = *capacity * element;
  *capacity = MAX(2 * *capacity, 1024);
  void *p = map(*capacity * element);
  if (old) {
    memcpy(p, old, size);
    munmap(old, size);
  }
  return p;
}

INLINE u64 mix(u64 hash, u64 word) { return ((hash ^ hash >> 32) ^ word) * 0x9e3779b97f4a7c15; }

INLINE u64 **leaf_of(Chunks *c, u64 address) {
  return &c->leaves[address >> (CHUNK_BITS + LEAF_BITS) & ((1 << ROOT_BITS) - 1)];
}

INLINE u64 leaf_index(u64 address) { return address >> CHUNK_BITS & ((1 << LEAF_BITS) - 1); }

/* Returns the entry for an address, or 0. */
INLINE u64 chunk_of(Chunks *c, u64 address) {
  u64 *leaf = *leaf_of(c, address);
  return leaf ? leaf[leaf_index(address)] : 0;
}

static void set_chunk(Chunks *c, u64 address, u64 entry) {
  u64 **leaf = leaf_of(c, address);
  if (!*leaf)
    *leaf = map(sizeof(u64) << LEAF_BITS);
  if (!(*leaf)[leaf_index(address)]) {
    if (c->count == c->capacity)
      c->used = grow(c->used, &c->capacity, sizeof *c->used);
    c->used[c->count++] = address;
  }
  (*leaf)[leaf_index(address)] = entry;
}

/* An entry is the address of a table. Its low bits say by how much the table is scaled down. */
INLINE void *table_of(u64 entry) { return (void *)(entry & ~(u64)3); }
INLINE u32 shift_of(u64 entry) { return entry & 3; }

static void release_chunks(Chunks *c) {
  for (u64 i = 0; i < c->count; i++) {
    u64 entry = chunk_of(c, c->used[i]);
    munmap(table_of(entry), TABLE >> shift_of(entry));
  }
  for (u64 i = 0; i < c->count; i++) {
    u64 **leaf = leaf_of(c, c->used[i]);
    if (*leaf)
      munmap(*leaf, sizeof(u64) << LEAF_BITS);
    *leaf = 0;
  }
  c->count = 0;
}

static void release(void *array, u64 size) {
  if (array)
    munmap(array, size);
}

static void end_thread(void *state) {
  Thread *t = state;
  memset(&hot, 0, sizeof hot);
  release_chunks(&t->shadow);
  release_chunks(&t->slots);
  release(t->spare_cells % TABLE ? (void *)t->spare_cells : 0, -t->spare_cells % TABLE);
  release(t->shadow.used, t->shadow.capacity * sizeof(u64));
  release(t->slots.used, t->slots.capacity * sizeof(u64));
  release(t->variables, t->variable_capacity * sizeof(Variable));
  release(t->promises, t->promise_capacity * sizeof(Promise));
  release(t->sets, t->set_capacity * sizeof(Set));
  release(t->set_buckets, t->set_capacity * sizeof(u32));
  release(t->states, t->state_capacity * sizeof(u64));
  munmap(t, sizeof *t);
}

static pthread_key_t thread_key;

static void start_process(void) {
  pthread_key_create(&thread_key, end_thread);
  /* Checked frames are larger, so the main stack may grow further. Linux leaves it 128 MB of room. */
  enum { STACK = 96 << 20 };
  struct rlimit limit;
  if (!getrlimit(RLIMIT_STACK, &limit) && limit.rlim_cur < STACK) {
    limit.rlim_cur = MIN(limit.rlim_max, STACK);
    setrlimit(RLIMIT_STACK, &limit);
  }
}

NOINLINE Thread *start_thread(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  Thread *t = hot.thread = map(sizeof *t);
  t->busy = true;
  t->sets = grow(0, &t->set_capacity, sizeof(Set));
  t->set_buckets = map(t->set_capacity * sizeof(u32));
  t->set_count = 1;
  pthread_once(&once, start_process);
  pthread_setspecific(thread_key, t);
  t->busy = false;
  return t;
}

INLINE Thread *this_thread(void) { return LIKELY(hot.thread) ? hot.thread : start_thread(); }

INLINE void unlock(Thread **t) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  (*t)->busy = false;
}

/* Opens an entry point: declares t, or returns the given value if the library was interrupted. */
#define ENTER(...)                                                                                 \
  if (UNLIKELY(this_thread()->busy))                                                               \
    return __VA_ARGS__;                                                                            \
  Thread *t __attribute__((cleanup(unlock))) = hot.thread;                                         \
  t->busy = true;                                                                                  \
  __atomic_signal_fence(__ATOMIC_SEQ_CST)
