/* States: the lists of records that the shadow's cells stand for.
 *
 * States lie in an arena, and state n starts at word n - state_base. Numbers up to state_base
 * mean "no history", so raising it forgets everything at once. When the arena is full, the
 * states that cells still use are refreshed into a new one. */

typedef struct {
  u32 count;
  u32 moved; /* during collection, its new number */
  Record records[];
} State;

#define UNMOVED UINT32_MAX
enum { MAX_RECORDS = 24, MIN_STATE_WORDS = 1 << 17 };

INLINE State *state_at(u64 *arena, u32 word) { return (State *)&arena[word]; }
INLINE u64 state_size(u32 count) { return (sizeof(State) + count * sizeof(Record)) / 8; }

static u32 intern_state(Thread *t, const Record *records, u32 count) {
  if (!count)
    return 0;
  u64 hash = 0;
  for (u32 i = 0; i < count; i++)
    hash = hash_record(hash, &records[i]);
  /* Only a recent state is found again. A twin does no harm, and this table stays in the cache. */
  KnownState *known = &t->known_states[hash >> (64 - KNOWN_BITS)];
  if (known->number > t->state_base && known->hash == (u32)(hash >> 20)) {
    State *s = state_at(t->states, known->number - t->state_base);
    if (s->count == count && !memcmp(s->records, records, count * sizeof(Record)))
      return known->number;
  }
  State *s = state_at(t->states, t->state_words);
  s->count = count;
  s->moved = UNMOVED;
  for (u32 i = 0; i < count; i++)
    s->records[i] = records[i];
  *known = (KnownState){hash >> 20, t->state_base + t->state_words};
  t->state_words += state_size(count);
  return known->number;
}

/* Moves the states in use to a new arena of at least the old one's size. */
static void move_states(Thread *t, u64 capacity) {
  u64 *old = t->states, old_capacity = t->state_capacity;
  u32 base = t->state_base;
  memset(t->known_states, 0, sizeof t->known_states);
  t->states = map(capacity * sizeof(u64));
  t->state_capacity = capacity;
  t->state_words = 1;
  t->state_base = 0;
  for (u64 i = 0; i < t->shadow.count; i++) {
    u64 entry = chunk_of(&t->shadow, t->shadow.used[i]);
    u32 *cells = table_of(entry), from = 0, to = 0;
    for (u32 *c = cells; c < cells + (CHUNK >> shift_of(entry)); c++) {
      if (!*c)
        continue;
      if (*c != from) {
        from = *c;
        State *s = from > base ? state_at(old, from - base) : 0;
        if (s && s->moved == UNMOVED) {
          u32 count = 0;
          for (u32 k = 0; k < s->count; k++)
            if (refresh(t, &s->records[k]))
              s->records[count++] = s->records[k];
          s->moved = intern_state(t, s->records, count);
        }
        to = s ? s->moved : 0;
      }
      *c = to;
    }
  }
  release(old, old_capacity * sizeof(u64));
  memset(t->memos, 0, sizeof t->memos);
}

INLINE bool arena_is_full(Thread *t) { return t->state_words + state_size(MAX_RECORDS) > t->state_capacity; }

/* Makes room for more states. The arena keeps in step with the shadow, which pays for the sweep. */
NOINLINE void collect(Thread *t) {
  u64 capacity = MAX(t->state_capacity, MIN_STATE_WORDS);
  while (capacity * sizeof(u64) < t->shadow_bytes / 8)
    capacity *= 2;
  move_states(t, capacity);
  if (t->state_words > capacity / 2) {
    if (capacity >= 1u << 30)
      fatal("the history of accesses is too large");
    move_states(t, 2 * capacity);
  }
}

static void forget_old(Thread *t) {
  if (t->state_words <= 1)
    return;
  t->state_base += t->state_words;
  t->state_words = 1;
  if (t->state_base >= 1u << 31)
    move_states(t, t->state_capacity);
}

/* Returns how many bytes, from a cell's on, share its history. */
static u64 run_size(Thread *t, const u32 *cell, const u32 *end, u64 address) {
  const u32 *run = cell + 1;
  while (run < end && *run == *cell)
    run++;
  return (run - cell) << shift_of(chunk_of(&t->shadow, address));
}

/* Checks an access against a cell's state, and returns the state after it. The arena has room. */
INLINE u32 step(Thread *t, const Record *r, const u32 *cell, const u32 *end, u64 address) {
  Record records[MAX_RECORDS];
  u32 count = 0, from = *cell;
  bool known = false;
  if (from > t->state_base) {
    State *s = state_at(t->states, from - t->state_base);
    for (u32 i = s->count == MAX_RECORDS; i < s->count; i++) {
      Record old = s->records[i], young = *r;
      if (!refresh(t, &old))
        continue;
      Conflict c = conflict(t, &old, r);
      if (c.rule) {
        report(t, c, &old, r, address, run_size(t, cell, end, address));
        if (!refresh(t, &young) || !refresh(t, &old)) /* the report found frames that had ended */
          continue;
      }
      if (covers(t, r, &old))
        continue;
      known |= old.time > r->time && covers(t, &old, r);
      records[count++] = old;
    }
  }
  if (!known)
    records[count++] = *r;
  return intern_state(t, records, count);
}
