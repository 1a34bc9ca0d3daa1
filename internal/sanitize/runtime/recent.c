/* The history of the young promises.
 *
 * Most blocks end after a few accesses or a few whole loops, and those are kept here as ranges.
 * The shadow gets them only as the old promises see them, which is the same at every execution of
 * the block, and not at all if there are no old promises. When the list is full, or two of its
 * ranges may conflict, it is played into the shadow and every promise becomes old. So the shadow
 * alone decides, byte by byte, what is reported. */

static void forget_young(Thread *t) { t->recent_count = t->address_count = 0; }

NOINLINE void make_all_old(Thread *t) {
  u32 count = t->recent_count;
  t->horizon = hot.promises;
  for (u32 i = 0; i < count; i++) {
    Record r = t->recent[i].record;
    if (refresh(t, &r))
      mark_bytes(t, &r, &t->recent[i].bytes);
  }
  forget_young(t);
}

typedef enum { APART, SUSPECT, KNOWN } Verdict;

INLINE bool is_range(const Bytes *b) { return !b->list && b->count[0] == 1; }

/* Compares an access to the bytes in [low, high) with the list. */
INLINE Verdict compare_recent(Thread *t, const Record *r, u64 low, u64 high) {
  for (u32 i = t->recent_count; i--;) {
    if (LIKELY((t->recent_low[i] >= high) | (low >= t->recent_high[i])))
      continue;
    Record old = t->recent[i].record;
    if (same_record(&old, r) && is_range(&t->recent[i].bytes) && t->recent_low[i] <= low && high <= t->recent_high[i])
      return KNOWN;
    if (old.kind == PLAIN && r->kind == PLAIN && old.set == r->set && old.time == r->time)
      continue;
    if (refresh(t, &old) && conflict(t, &old, r).rule)
      return SUSPECT;
  }
  return APART;
}

/* Finds a place in the list for an access that has `listed` addresses. Returns null if it needs
 * none: either it is known, or the promises have become old. */
INLINE Bytes *add_recent(Thread *t, const Record *r, u64 low, u64 high, u64 listed) {
  Verdict v = compare_recent(t, r, low, high);
  if (v == KNOWN)
    return 0;
  if (v == SUSPECT || t->recent_count == RECENT || t->address_count + listed > RECENT_ADDRESSES) {
    make_all_old(t);
    return 0;
  }
  u32 i = t->recent_count++;
  t->recent_low[i] = low;
  t->recent_high[i] = high;
  t->recent[i].record = *r;
  return &t->recent[i].bytes;
}

INLINE Bytes range(u64 address, u64 size) { return (Bytes){.base = address, .size = size, .count = {1, 1, 1}}; }

/* Returns the end of the bytes that a pattern touches, and sets low to their start. */
INLINE u64 hull(const Bytes *b, u64 *low) {
  if (b->list) {
    u64 least = UINT64_MAX, most = 0;
    for (u64 i = 0; i < b->count[0]; i++) {
      least = MIN(least, b->list[i]);
      most = MAX(most, b->list[i]);
    }
    *low = least;
    return most + b->size;
  }
  u64 high = (*low = b->base) + b->size;
  for (int d = 0; d < DIMENSIONS; d++)
    high += b->stride[d] * (b->count[d] - 1);
  return high;
}

/* Checks and remembers an access to one range. */
NOINLINE void touch_range(Thread *t, Record r, u64 address, u64 size) {
  if (t->horizon < hot.promises) {
    Bytes *b = add_recent(t, &r, address, address + size, 0);
    if (b)
      *b = range(address, size);
  }
  if (narrow(t, &r, t->horizon))
    mark(t, marker(t, r), address, size);
}

/* The commonest case of touch_range: only declared pointers matter, and no recent access is near. */
INLINE void touch_plain(Thread *t, const Site *site, u32 set, u64 address, u64 size) {
  u32 old = t->horizon, count = t->recent_count;
  if (old < hot.promises) {
    u64 time = promise_at(t, hot.promises)->time;
    bool near = count == RECENT;
    for (u32 i = 0; i < count; i++)
      near |= (t->recent_low[i] < address + size) & (address < t->recent_high[i]) &&
              (t->recent[i].record.site->flags | site->flags) & SITE_WRITE;
    if (UNLIKELY(near))
      return touch_range(t, (Record){site, time, .set = set}, address, size);
    t->recent_count++;
    t->recent_low[count] = address;
    t->recent_high[count] = address + size;
    t->recent[count].record = (Record){site, time, .set = set};
    t->recent[count].bytes = range(address, size);
    set = set_below(t, set, old);
  }
  if (old)
    mark(t, marker(t, (Record){site, promise_at(t, old)->time, .set = set}), address, size);
}

/* Checks and remembers the accesses of a loop. */
static void touch_bytes(Thread *t, Record r, const Bytes *bytes) {
  if (t->horizon < hot.promises) {
    u64 low, high = hull(bytes, &low), listed = bytes->list ? bytes->count[0] : 0;
    Bytes *b = add_recent(t, &r, low, high, listed);
    if (b) {
      *b = *bytes;
      if (listed)
        b->list = memcpy(&t->addresses[t->address_count], bytes->list, listed * sizeof(u64));
      t->address_count += listed;
    }
  }
  if (narrow(t, &r, t->horizon))
    mark_bytes(t, &r, bytes);
}

/* Gives a range a clean start: no history, and no pointers. */
static void refresh_memory(Thread *t, u64 address, u64 size) {
  u32 kept = 0;
  for (u32 i = 0; i < t->recent_count; i++) {
    u64 low = t->recent_low[i], high = t->recent_high[i];
    if (low < address + size && address < high && (low < address || high > address + size)) {
      make_all_old(t);
      break;
    }
  }
  for (u32 i = 0; i < t->recent_count; i++) {
    if (t->recent_low[i] >= address && t->recent_high[i] <= address + size)
      continue;
    if (kept != i) {
      t->recent_low[kept] = t->recent_low[i];
      t->recent_high[kept] = t->recent_high[i];
      t->recent[kept] = t->recent[i];
    }
    kept++;
  }
  t->recent_count = kept;
  clear_cells(t, address, size);
  clear_slots(t, address, size);
}
