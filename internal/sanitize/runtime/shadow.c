/* The history of each byte under the old promises.
 *
 * A byte's cell holds the number of a state: an interned list of the records that still matter.
 * An access takes a state to another. That step is memoised, so a loop looks at each distinct
 * state once and otherwise only rewrites numbers. A chunk has one cell for four bytes until it
 * sees an access that is not aligned to them.
 *
 * States lie in an arena, and state n starts at word n - state_base. Numbers up to state_base
 * mean "no history", so raising it forgets everything at once. When the arena is full, the
 * states that cells still use are refreshed into a new one. */

typedef struct {
  u32 count;
  u32 next; /* in the hash chain; during collection, the state's new number */
  Record records[];
} State;

enum { MAX_RECORDS = 24, MIN_STATE_WORDS = 1 << 17, COARSE = 2, HUGE_AFTER = 16 };

INLINE State *state_at(u64 *arena, u32 word) { return (State *)&arena[word]; }
INLINE u64 state_size(u32 count) { return (sizeof(State) + count * sizeof(Record)) / 8; }

static u32 intern_state(Thread *t, const Record *records, u32 count) {
  if (!count)
    return 0;
  u64 hash = 0;
  for (u32 i = 0; i < count; i++)
    hash = hash_record(hash, &records[i]);
  u32 *bucket = &t->state_buckets[hash >> 32 & (t->state_capacity / 4 - 1)];
  /* Buckets hold numbers, so that they too are emptied when state_base rises. */
  for (u32 n = *bucket; n > t->state_base;) {
    State *s = state_at(t->states, n - t->state_base);
    if (s->count == count && !memcmp(s->records, records, count * sizeof(Record)))
      return n;
    n = s->next;
  }
  State *s = state_at(t->states, t->state_words);
  s->count = count;
  s->next = *bucket;
  memcpy(s->records, records, count * sizeof(Record));
  *bucket = t->state_base + t->state_words;
  t->state_words += state_size(count);
  return *bucket;
}

/* Moves the states in use to a new arena of at least the old one's size. */
static void move_states(Thread *t, u64 capacity) {
  u64 *old = t->states, old_capacity = t->state_capacity;
  u32 base = t->state_base;
  for (u64 word = 1; word < t->state_words; word += state_size(state_at(old, word)->count))
    state_at(old, word)->next = UINT32_MAX;
  release(t->state_buckets, old_capacity / 4 * sizeof(u32));
  t->states = map(capacity * sizeof(u64));
  t->state_buckets = map(capacity / 4 * sizeof(u32));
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
        if (s && s->next == UINT32_MAX) {
          u32 count = 0;
          for (u32 k = 0; k < s->count; k++)
            if (refresh(t, &s->records[k]))
              s->records[count++] = s->records[k];
          s->next = intern_state(t, s->records, count);
        }
        to = s ? s->next : 0;
      }
      *c = to;
    }
  }
  release(old, old_capacity * sizeof(u64));
  memset(t->memos, 0, sizeof t->memos);
}

INLINE bool arena_is_full(Thread *t) { return t->state_words + state_size(MAX_RECORDS) > t->state_capacity; }

/* Makes room for more states. The arena keeps in step with the shadow, which pays for the sweep. */
COLD void collect(Thread *t) {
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

/* Checks an access against a state, and returns the state after it. The arena has room. */
COLD u32 step(Thread *t, u32 from, const Record *r, u64 address, u64 size) {
  Record records[MAX_RECORDS];
  u32 count = 0;
  bool known = false;
  if (from > t->state_base) {
    State *s = state_at(t->states, from - t->state_base);
    for (u32 i = s->count == MAX_RECORDS; i < s->count; i++) {
      Record old = s->records[i], young = *r;
      if (!refresh(t, &old))
        continue;
      Conflict c = conflict(t, &old, r);
      if (c.rule) {
        report(t, c, &old, r, address, size);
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

/* Returns the state that follows a cell's. It may renumber every state. */
INLINE u32 next_state(Thread *t, const u32 *cell, const Record *r, u64 address, u64 size) {
  u32 from = *cell > t->state_base ? *cell : t->state_base;
  Memo *m = &t->memos[hash_record(from, r) >> 53 & (MEMOS - 1)];
  if (LIKELY(m->from == from && same_record(&m->record, r)))
    return m->to;
  if (UNLIKELY(arena_is_full(t))) {
    collect(t);
    return step(t, *cell, r, address, size);
  }
  u32 to = step(t, from, r, address, size);
  *m = (Memo){*r, from, to};
  return to;
}

static u32 *map_cells(Thread *t, u32 shift) {
  u64 size = TABLE >> shift;
  t->shadow_bytes += size;
  if (shift || t->shadow.count < HUGE_AFTER)
    return map(size);
  /* A large shadow is mostly dense, and costs less in huge pages. */
  char *p = map(2 * size), *aligned = p + -(u64)p % size;
  release(aligned > p ? p : 0, aligned - p);
  munmap(aligned + size, p + size - aligned);
  madvise(aligned, size, MADV_HUGEPAGE);
  return (u32 *)aligned;
}

/* Gives a chunk a shadow, or a finer one. */
COLD u64 refine_chunk(Thread *t, u64 address, bool fine) {
  u32 shift = fine ? 0 : COARSE;
  u32 *cells = map_cells(t, shift), *old = table_of(chunk_of(&t->shadow, address));
  if (old) {
    for (u32 i = 0; i < CHUNK >> COARSE; i++)
      if (old[i])
        cells[4 * i] = cells[4 * i + 1] = cells[4 * i + 2] = cells[4 * i + 3] = old[i];
    munmap(old, TABLE >> COARSE);
    t->shadow_bytes -= TABLE >> COARSE;
  }
  set_chunk(&t->shadow, address, (u64)cells | shift);
  return (u64)cells | shift;
}

/* Returns the entry of a chunk whose cells suit accesses aligned like `alignment`. */
INLINE u64 cells_for(Thread *t, u64 address, u64 alignment) {
  u64 entry = chunk_of(&t->shadow, address);
  return LIKELY(entry && !(shift_of(entry) && alignment % 4)) ? entry : refine_chunk(t, address, alignment % 4);
}

INLINE u32 *cell_at(u64 entry, u64 address) { return (u32 *)table_of(entry) + (address % CHUNK >> shift_of(entry)); }

/* Returns the end of the run of equal cells that starts at c. */
INLINE u32 *run_end(u32 *c, u32 *end) {
  u32 state = *c++;
  for (; end - c >= 16 && *c == state; c += 16) {
    u32 differs = 0;
    for (int i = 0; i < 16; i++)
      differs |= c[i] ^ state;
    if (differs)
      break;
  }
  while (c < end && *c == state)
    c++;
  return c;
}

static void mark_range(Thread *t, const Record *r, u64 address, u64 size) {
  for (u64 end = address + size, stop; address < end; address = stop) {
    stop = MIN(end, (address | (CHUNK - 1)) + 1);
    u64 entry = cells_for(t, address, address | stop);
    u32 shift = shift_of(entry), *first = cell_at(entry, address), *last = first + ((stop - address) >> shift);
    for (u32 *c = first; c < last;) {
      u32 *run = run_end(c, last);
      u32 to = next_state(t, c, r, address + ((c - first) << shift), (run - c) << shift);
      while (c < run)
        *c++ = to;
    }
  }
}

INLINE void mark(Thread *t, const Record *r, u64 address, u64 size) {
  u64 entry = chunk_of(&t->shadow, address), unit = (u64)1 << shift_of(entry);
  if (LIKELY(entry && size == unit && !(address & (unit - 1)))) {
    u32 *cell = cell_at(entry, address);
    *cell = next_state(t, cell, r, address, size);
  } else {
    mark_range(t, r, address, size);
  }
}

/* The steps that one record has taken, for a loop over many addresses. */
enum { STEPS = 32 };
typedef struct {
  u32 from[STEPS], to[STEPS];
  const u64 *arena;
} Steps;

INLINE u32 step_index(u32 state) { return state * 0x9e3779b1u >> 27; }

INLINE void clear_steps(Thread *t, Steps *s) {
  memset(s->from, 0xff, sizeof s->from);
  s->arena = t->states;
}

COLD void learn_step(Thread *t, Steps *s, const Record *r, u32 *cell, u64 address, u64 size) {
  u32 to = next_state(t, cell, r, address, size);
  if (s->arena != t->states)
    clear_steps(t, s);
  s->from[step_index(*cell)] = *cell;
  s->to[step_index(*cell)] = to;
  *cell = to;
}

INLINE void advance(Thread *t, Steps *s, const Record *r, u32 *cell, u64 address, u64 size) {
  u32 from = *cell, i = step_index(from);
  if (LIKELY(s->from[i] == from))
    *cell = s->to[i];
  else
    learn_step(t, s, r, cell, address, size);
}

/* Marks `count` pieces of memory, `stride` bytes apart. */
static void mark_strided(Thread *t, const Record *r, u64 address, u64 size, u64 stride, u64 count) {
  Steps s;
  clear_steps(t, &s);
  while (count) {
    u64 room = CHUNK - address % CHUNK;
    if (size > room || size > 64) {
      mark_range(t, r, address, size);
      clear_steps(t, &s);
      address += stride;
      count--;
      continue;
    }
    u64 entry = cells_for(t, address, address | size | stride), n = MIN(count, (room - size) / stride + 1);
    u32 shift = shift_of(entry), *cell = cell_at(entry, address), width = size >> shift;
    count -= n;
    if (width == 1)
      for (; n; n--, address += stride, cell += stride >> shift)
        advance(t, &s, r, cell, address, size);
    for (; n; n--, address += stride, cell += stride >> shift)
      for (u32 i = 0; i < width; i++)
        advance(t, &s, r, cell + i, address, size);
  }
}

static void mark_list(Thread *t, const Record *r, const u64 *list, u64 count, u64 size) {
  Steps s;
  clear_steps(t, &s);
  /* A piece is one cell if its entry has this shift and it is aligned. */
  u64 shift = size == 1 ? 0 : COARSE, odd = size == 1 ? 0 : size == 4 ? 3 : UINT64_MAX;
  for (u64 i = 0; i < count; i++) {
    u64 address = list[i], entry = chunk_of(&t->shadow, address);
    if (LIKELY(entry && !((shift_of(entry) ^ shift) | (address & odd)))) {
      advance(t, &s, r, (u32 *)(entry - shift) + (address % CHUNK >> shift), address, size);
    } else if (size <= CHUNK - address % CHUNK) {
      entry = cells_for(t, address, address | size);
      for (u32 k = 0; k < size >> shift_of(entry); k++)
        advance(t, &s, r, cell_at(entry, address) + k, address, size);
    } else {
      mark_range(t, r, address, size);
      clear_steps(t, &s);
    }
  }
}

static void mark_bytes(Thread *t, const Record *r, const Bytes *b) {
  if (b->list)
    return mark_list(t, r, b->list, b->count[0], b->size);
  for (u64 k = 0; k < b->count[2]; k++)
    for (u64 j = 0; j < b->count[1]; j++) {
      u64 address = b->base + k * b->stride[2] + j * b->stride[1];
      if (b->count[0] == 1)
        mark(t, r, address, b->size);
      else
        mark_strided(t, r, address, b->size, b->stride[0], b->count[0]);
    }
}

/* Gives a range no history. */
static void clear_cells(Thread *t, u64 address, u64 size) {
  if (t->state_words <= 1)
    return;
  for (u64 end = address + size, stop; address < end; address = stop) {
    stop = MIN(end, (address | (CHUNK - 1)) + 1);
    if (!chunk_of(&t->shadow, address))
      continue;
    u64 entry = cells_for(t, address, address | stop);
    u32 *cell = cell_at(entry, address);
    for (u64 n = (stop - address) >> shift_of(entry); n; n--, cell++)
      if (*cell) /* a page that was never written stays unmapped */
        *cell = 0;
  }
}
