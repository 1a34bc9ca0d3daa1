/* The history of each byte under the old promises.
 *
 * A byte's cell holds the number of a state: the list of the accesses to it that still matter.
 * An access takes a state to another. That step is memoised, so a loop looks at each distinct
 * state once and otherwise only rewrites numbers. A chunk has one cell for four bytes until it
 * sees an access that is not aligned to them. */

enum { COARSE = 2, HUGE_AFTER = 8, BATCH = 64 };

static u32 *map_cells(Thread *t, u32 shift) {
  u64 size = TABLE >> shift;
  t->shadow_bytes += size;
  if (t->shadow.count < HUGE_AFTER)
    return map(size);
  /* A large shadow is mostly dense, and costs less in huge pages. Each is one fine table or four coarse. */
  char *table = shift && t->spare_cells % TABLE ? (char *)t->spare_cells : 0;
  if (!table) {
    char *p = map(2 * TABLE);
    table = p + -(u64)p % TABLE;
    release(table > p ? p : 0, table - p);
    munmap(table + TABLE, p + TABLE - table);
    madvise(table, TABLE, MADV_HUGEPAGE);
  }
  if (shift)
    t->spare_cells = (u64)table + size;
  return (u32 *)table;
}

/* Gives a chunk a shadow, or a finer one. */
NOINLINE u64 refine_chunk(Thread *t, u64 address, bool fine) {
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

/* A record that is being applied to cells. It is valid until the next one is made. */
typedef struct {
  const Record *record;
  u64 key; /* stands for the record in the memos; in the upper half */
} Marker;

NOINLINE void new_key(Thread *t, Key *k, Record r) {
  if (UNLIKELY(!++t->key_count)) {
    memset(t->keys, 0, sizeof t->keys);
    memset(t->memos, 0, sizeof t->memos);
    t->key_count = 1;
  }
  *k = (Key){r, (u64)(t->key_count * 0x9e3779b1u) << 32};
}

INLINE Marker marker(Thread *t, Record r) {
  Key *k = &t->keys[hash_record(0, &r) >> (64 - KEY_BITS)];
  if (UNLIKELY(!same_record(&k->record, &r)))
    new_key(t, k, (Record){r.site, r.time, r.era, r.object, r.set, r.frame, r.kind});
  return (Marker){&k->record, k->number};
}

INLINE Memo *memo_of(Thread *t, Marker m, u32 from) {
  return &t->memos[(from + (m.key >> (64 - MEMO_BITS))) % (1 << MEMO_BITS)];
}

/* Works out the state that follows a cell's, in a piece of memory whose cells end at `end`. It may
 * renumber every state. */
NOINLINE u32 learn(Thread *t, Marker m, const u32 *cell, const u32 *end, u64 address) {
  if (UNLIKELY(arena_is_full(t)))
    collect(t);
  u32 from = MAX(*cell, t->state_base); /* all that have been forgotten are alike */
  Memo *memo = memo_of(t, m, from);
  if (memo->step != (m.key | from))
    *memo = (Memo){m.key | from, step(t, m.record, cell, end, address)};
  u32 to = memo->to;
  *memo_of(t, m, *cell) = (Memo){m.key | *cell, to};
  return to;
}

INLINE u32 next_state(Thread *t, Marker m, const u32 *cell, const u32 *end, u64 address) {
  Memo *memo = memo_of(t, m, *cell);
  return LIKELY(memo->step == (m.key | *cell)) ? memo->to : learn(t, m, cell, end, address);
}

/* Advances the cells from c to stop, at once if they are `block` equal ones. */
INLINE void advance(Thread *t, Marker m, u32 *c, u32 *stop, u32 *end, u64 address, u32 shift, int block) {
  u32 differs = stop - c != block;
  if (!differs)
    for (int i = 0; i < block; i++)
      differs |= c[i] ^ c[0];
  if (!differs) {
    u32 to = next_state(t, m, c, end, address);
    for (int i = 0; i < block; i++)
      c[i] = to;
    return;
  }
  for (; c < stop; c++, address += 1 << shift)
    *c = next_state(t, m, c, end, address);
}

NOINLINE void mark_range(Thread *t, Marker m, u64 address, u64 size) {
  enum { BLOCK = 16 };
  for (u64 end = address + size, stop; address < end; address = stop) {
    stop = MIN(end, (address | (CHUNK - 1)) + 1);
    u64 entry = cells_for(t, address, address | stop);
    u32 shift = shift_of(entry), *first = cell_at(entry, address), *last = first + ((stop - address) >> shift);
    for (u32 *c = first; c < last; c += BLOCK)
      advance(t, m, c, MIN(last, c + BLOCK), last, address + ((c - first) << shift), shift, BLOCK);
  }
}

/* Marks a piece that lies in one chunk, whose cells suit it. */
INLINE void mark_in(Thread *t, Marker m, u64 entry, u64 address, u64 size) {
  u32 *cell = cell_at(entry, address), *end = cell + (size >> shift_of(entry));
  if (LIKELY(end == cell + 1))
    *cell = next_state(t, m, cell, end, address);
  else
    advance(t, m, cell, end, end, address, shift_of(entry), 4);
}

INLINE void mark(Thread *t, Marker m, u64 address, u64 size) {
  u64 entry = chunk_of(&t->shadow, address);
  if (LIKELY(entry && size <= MIN(16, CHUNK - address % CHUNK) && !(shift_of(entry) && (address | size) % 4)))
    mark_in(t, m, entry, address, size);
  else
    mark_range(t, m, address, size);
}

/* Marks `count` pieces of memory, `stride` bytes apart. */
NOINLINE void mark_strided(Thread *t, Marker m, u64 address, u64 size, u64 stride, u64 count) {
  while (count) {
    u64 room = CHUNK - address % CHUNK;
    if (size > MIN(room, 16)) {
      mark_range(t, m, address, size);
      address += stride;
      count--;
      continue;
    }
    u64 entry = cells_for(t, address, address | size | stride), n = MIN(count, (room - size) / stride + 1);
    count -= n;
    if (size >> shift_of(entry) == 1)
      for (u32 *cell = cell_at(entry, address); n; n--, address += stride, cell += stride >> shift_of(entry))
        *cell = next_state(t, m, cell, cell, address);
    for (; n; n--, address += stride)
      mark_in(t, m, entry, address, size);
  }
}

/* Marks aligned pieces of one cell each, in chunks of one leaf. They are mostly far apart, so the
 * cells of a batch are fetched while the batch before it is marked. */
INLINE void mark_scattered(Thread *t, Marker m, const u64 *list, u64 count, const u64 *leaf, u32 shift) {
  u32 *cells[LOG_LENGTH];
  for (u64 done = 0, fetched = 0; done < count;) {
    u64 ready = fetched;
    for (u64 stop = MIN(count, fetched + BATCH); fetched < stop; fetched++) {
      u64 address = list[fetched], table = leaf[leaf_index(address)] - shift;
      /* With no table, or one of another scale, mark() is left to deal with the piece. */
      cells[fetched] = LIKELY((i64)table > 0 && table % 4 == 0) ? (u32 *)table + (address % CHUNK >> shift) : 0;
      __builtin_prefetch(cells[fetched], 1);
    }
    for (; done < ready; done++) {
      u32 *cell = cells[done];
      if (LIKELY(cell))
        *cell = next_state(t, m, cell, cell, list[done]);
      else
        mark(t, m, list[done], 1 << shift);
    }
  }
}

NOINLINE void mark_list(Thread *t, Marker m, const u64 *list, u64 count, u64 size) {
  u64 any = 0, all = UINT64_MAX, *leaf = *leaf_of(&t->shadow, list[0]);
  for (u64 i = 0; i < count; i++) {
    any |= list[i];
    all &= list[i];
  }
  u64 varying = any ^ all;
  bool aligned = size <= 16 && !(size & (size - 1)) && !(any & (size - 1));
  if (aligned && varying < CHUNK) {
    u64 entry = cells_for(t, all, size);
    if (size == 4 && shift_of(entry) == COARSE)
      for (u64 i = 0; i < count; i++)
        mark_in(t, m, (u64)table_of(entry) | COARSE, list[i], 4);
    else if (size == 4)
      for (u64 i = 0; i < count; i++)
        mark_in(t, m, (u64)table_of(entry), list[i], 4);
    else
      for (u64 i = 0; i < count; i++)
        mark_in(t, m, entry, list[i], size);
  } else if (aligned && leaf && varying >> CHUNK_BITS >> LEAF_BITS == 0 && (size == 1 || size == 4)) {
    if (size == 1)
      mark_scattered(t, m, list, count, leaf, 0);
    else
      mark_scattered(t, m, list, count, leaf, COARSE);
  } else {
    for (u64 i = 0; i < count; i++) {
      u64 ahead = list[MIN(i + BATCH, count - 1)];
      __builtin_prefetch(cell_at(chunk_of(&t->shadow, ahead), ahead), 1);
      mark(t, m, list[i], size);
    }
  }
}

static void mark_bytes(Thread *t, const Record *r, const Bytes *b) {
  Marker m = marker(t, *r);
  if (b->list)
    return mark_list(t, m, b->list, b->count[0], b->size);
  for (u64 k = 0; k < b->count[2]; k++)
    for (u64 j = 0; j < b->count[1]; j++) {
      u64 address = b->base + k * b->stride[2] + j * b->stride[1];
      if (b->count[0] == 1)
        mark(t, m, address, b->size);
      else
        mark_strided(t, m, address, b->size, b->stride[0], b->count[0]);
    }
}

/* Gives a range no history. */
static void clear_cells(Thread *t, u64 address, u64 size) {
  if (t->state_words <= 1)
    return;
  for (u64 end = address + size, stop; address < end; address = stop) {
    stop = MIN(end, (address | (CHUNK - 1)) + 1);
    u64 entry = chunk_of(&t->shadow, address);
    if (!entry)
      continue;
    /* A cell that the range shares with a neighbour must be split, unless it is empty. */
    if ((address % 4 && *cell_at(entry, address) > t->state_base) || (stop % 4 && *cell_at(entry, stop) > t->state_base))
      entry = cells_for(t, address, address | stop);
    for (u32 *cell = cell_at(entry, address), *last = cell_at(entry, stop - 1); cell <= last; cell++)
      if (*cell) /* a page that was never written stays unmapped */
        *cell = 0;
  }
}
