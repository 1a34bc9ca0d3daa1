/* The run-time library of -fsanitize=restrict and -fsanitize=alias-scopes.
 *
 * All state belongs to one thread, and has four parts:
 *
 *   blocks.c    a stack of the declarations in force, and a stack of the promises that have begun
 *   origins.c   which promises a pointer is based on, in registers and in memory
 *   recent.c    the accesses made under the youngest promises, as a short list of ranges
 *   shadow.c    for every byte, the accesses that still matter to the older promises (states.c)
 *
 * rules.c says when two accesses conflict. rsan.c joins the files into one translation unit.
 * abi.go describes the same structures and entry points to the compiler. */
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t i64;

#define API __attribute__((visibility("default")))
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))
#define LIKELY(c) __builtin_expect(!!(c), 1)
#define UNLIKELY(c) __builtin_expect(!!(c), 0)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* What the compiler writes. */

enum {
  SITE_WRITE = 1 << 0,
  SITE_NAMED = 1 << 1,    /* the access names a variable */
  SITE_FIELD = 1 << 2,    /* the access is to a scalar or pointer field of a struct */
  SITE_SMALL = 1 << 3,    /* its function may be inlined, so its callers' rule 3 promises cover it */
  SITE_OWN = 1 << 4,      /* its function reads undeclared restrict pointers */
  SITE_POINTER = 1 << 5,  /* the write to a restrict pointer that a write through it stands for; or of a
                             pointer, that the place is not its declaration */
  SITE_FREE = 1 << 6,
  SITE_LIFETIME = 1 << 7, /* a lifetime marker */
};

/* One scope in an !alias.scope or !noalias list. Lists are sorted by domain, then index. */
typedef struct {
  u32 domain, index;
  const char *name;
} Scope;

typedef struct {
  u32 members, outsiders; /* the lengths of !alias.scope and !noalias */
  Scope scopes[];         /* both lists, in that order */
} Facts;

/* A place in the source: an access, a declaration, or the read of a restrict pointer. */
typedef struct {
  const char *file, *function;
  const char *name; /* of the pointer, or of the library function that makes the access */
  union {
    const Facts *facts;
    const u32 *fields; /* the start and end of each run of scalar fields in the holder, then two zeros */
  };
  u32 line, column;
  u32 size; /* of the access, or of the struct that holds the pointer */
  u32 flags;
  u32 offset; /* of the pointer in that struct */
} Site;

/* Two accesses that must not overlap, under a pointer that is checked inline. */
typedef struct {
  const Site *pointer, *first, *second;
  u64 first_is_based;
} Clash;

#define ASK_MALLOC UINT64_MAX

enum { ARGUMENT_SLOTS = 16, RESULT_SLOTS = 2 };

/* The part of a thread's state that instrumented code uses inline. */
typedef struct {
  u64 promises;  /* the height of the promise stack; at 0 there is nothing to check */
  u64 variables; /* the height of the declaration stack */
  u64 era;       /* see Record */
  u64 unseen;    /* the era in which code that may not be instrumented last ran */
  u64 callee;    /* the function that the argument slots are meant for */
  u64 arguments[ARGUMENT_SLOTS];
  struct {
    u64 value, origin;
  } results[RESULT_SLOTS];
  struct Thread *thread;
  u64 released[3]; /* the site, origin and address of the operator delete in progress */
} Hot;

extern API __thread Hot __rsan_hot __attribute__((tls_model("initial-exec")));
#define hot __rsan_hot

/* The addresses that one access in a loop has touched since they were last checked. */
enum { LOG_LENGTH = 512 };
typedef struct {
  u64 *next;
  u64 origin;
  const Site *site;
  u64 addresses[LOG_LENGTH + 5]; /* the slack keeps logs out of one another's cache sets */
} Log;

/* Origins. An origin is a set of positions in the promise stack, with the time at which it was
 * made: a position whose promise began later has been reused, and does not count. So an origin
 * never dangles, and nothing is kept for a block that has ended. 0 is "based on nothing". */

typedef u64 Origin;
enum { SET_BITS = 22, ORIGIN_READ = 1 << SET_BITS, TIME_SHIFT = SET_BITS + 1 };

/* Sets are interned lists, highest position first. */
typedef struct {
  u32 rest, member; /* member is a position plus 1, or 0 at the end of the list */
  u32 doubt : 31;   /* the pointer may also be based on this many of the lowest positions, */
  u32 any : 1;      /* even on those that have not escaped */
  u32 next;         /* in the hash chain */
  u32 length, skip; /* skip is a later part of the list, chosen so that a search takes log(length) steps */
} Set;

/* The read of an undeclared restrict pointer. An origin with ORIGIN_READ finds it by its time. */
typedef struct {
  u64 time, era;
  u64 address;
  const Site *site;
  u32 frame; /* the position of the reading function's promise, plus 1 */
} Read;

/* What is known of a pointer in memory. */
typedef struct {
  u64 value;
  Origin origin;
  u64 assigned; /* the era of the last store */
  u32 declared; /* the index of its Variable plus 1, if it is a declared restrict pointer */
  u32 read;     /* the index of its last Read plus 1 */
} Slot;

/* Blocks. */

typedef enum { POINTER, FRAME, CALL } VariableKind;

typedef struct {
  u64 id; /* never reused */
  const Site *site;
  VariableKind kind;
  u32 promise;      /* its position plus 1, once it has begun */
  u32 frame, call;  /* the innermost FRAME and CALL at or below it, plus 1 */
  u64 address;      /* POINTER: its storage, or 0. FRAME: the stack pointer. */
  u64 pc;           /* FRAME: a place in the function's code */
  u64 *scopes;      /* FRAME: the era in which each alias scope began */
  u64 era;          /* FRAME: the latest of those */
} Variable;

typedef struct {
  u64 time; /* when it began */
  u64 id;   /* of its variable */
  u32 variable;
  u32 escaped;          /* the set in which it last escaped, or 0 */
  /* Of the promises at or below this position, how many concern every access, and how many are frames. */
  u32 pointers, frames;
} Promise;

/* History. */

typedef enum {
  PLAIN,  /* matters to declared pointers only */
  BARE,   /* surely not based on an undeclared pointer */
  NAMED,  /* BARE, and names a variable */
  FIELD,  /* BARE, and a scalar field */
  VIA,    /* based on the undeclared pointer at address `object` */
  INSIDE, /* VIA, and lands in a scalar field of that pointer's own holder */
  SCOPED, /* carries the Facts at `object` */
  DEAD,   /* the end of an alloca's life */
} RecordKind;

/* An access, without its address. */
typedef struct {
  const Site *site;
  u64 time; /* when the youngest promise that it falls under began */
  u64 era;  /* orders it against assignments to undeclared pointers, and starts of alias scopes */
  u64 object;
  u32 set;
  u32 frame : 28; /* the position of the one frame that it concerns plus 1, or 0 for all */
  u32 kind : 4;
} Record;

/* Bytes: `size` of them at each of base + i*stride[0] + j*stride[1] + ..., or at each of a list. */
enum { DIMENSIONS = 3 };
typedef struct {
  u64 base, size;
  u64 stride[DIMENSIONS], count[DIMENSIONS];
  const u64 *list; /* of count[0] addresses */
} Bytes;

typedef enum { NONE, DECLARED, TWO_OBJECTS, VARIABLE, HOLDER, SCOPE, LIFETIME } Rule;

typedef struct {
  Rule rule;
  bool first_is_based; /* which of the two accesses is based on the pointer, or is in the scope */
  const Site *pointer;
  const char *scope;
} Conflict;

/* A sparse table with an entry for each chunk of the address space. */
enum { CHUNK_BITS = 19, LEAF_BITS = 14, ROOT_BITS = 15, CHUNK = 1 << CHUNK_BITS };
typedef struct {
  u64 *leaves[1 << ROOT_BITS];
  u64 *used; /* the addresses of the chunks that have an entry */
  u64 count, capacity;
} Chunks;

enum { READS = 1 << 14, RECENT = 96, RECENT_ADDRESSES = 1 << 14, KEY_BITS = 8, MEMO_BITS = 12, LOGS = 512 };

enum { KNOWN_BITS = 13 };
typedef struct {
  u32 hash, number;
} KnownState;

/* A number for a record. */
typedef struct {
  Record record;
  u64 number;
} Key;

/* The state that follows another. */
typedef struct {
  u64 step; /* the record's key, then the state before */
  u32 to;
} Memo;

typedef struct Thread {
  bool busy; /* in the library, so a signal handler must keep out */
  u64 clock, ids;

  Variable *variables;
  Promise *promises;
  u64 variable_capacity, promise_capacity;

  Set *sets;
  u32 *set_buckets;
  u64 set_count, set_capacity;

  u32 horizon; /* promises below this position are old: their history is in the shadow */
  u32 recent_count, address_count;
  u64 recent_low[RECENT], recent_high[RECENT];
  struct {
    Record record;
    Bytes bytes;
  } recent[RECENT];

  u64 *states; /* see states.c */
  KnownState known_states[1 << KNOWN_BITS];
  u64 state_words, state_capacity;
  u32 state_base;
  u64 shadow_bytes;
  u64 spare_cells; /* the rest of a huge page */
  u32 key_count;
  Key keys[1 << KEY_BITS];
  Memo memos[1 << MEMO_BITS];

  u32 log_count;
  Chunks shadow, slots;
  Read reads[READS];
  u64 addresses[RECENT_ADDRESSES];
  Log logs[LOGS];
} Thread;
