/* How origins arise, and how they travel through memory.
 *
 * Each aligned word of memory has a slot, which keeps the last pointer that instrumented code
 * stored there beside its origin. A load that finds another value gets an unknown origin. */

INLINE Origin make_origin(u64 time, u32 set) { return time << TIME_SHIFT | set; }

INLINE Slot *find_slot(Thread *t, u64 address) {
  Slot *table = table_of(chunk_of(&t->slots, address));
  return table ? &table[address % CHUNK / 8] : 0;
}

NOINLINE Slot *new_slot(Thread *t, u64 address) {
  set_chunk(&t->slots, address, (u64)map(TABLE));
  return find_slot(t, address);
}

INLINE Slot *slot_at(Thread *t, u64 address) {
  Slot *s = find_slot(t, address);
  return LIKELY(s) ? s : new_slot(t, address);
}

/* Returns the undeclared pointer that an origin came from, unless it has been forgotten. */
INLINE Read *read_of(Thread *t, Origin o) {
  Read *r = &t->reads[(o >> TIME_SHIFT) % READS];
  return o & ORIGIN_READ && r->time == o >> TIME_SHIFT ? r : 0;
}

/* Returns an origin that is also based on a declared pointer, whose promise begins if it has not. */
INLINE Origin based_on(Thread *t, Variable *v, Origin o) {
  u32 set = set_of(t, o);
  if (!v->promise)
    begin_promise(t, v);
  set = with_member(t, set, v->promise);
  if (LIKELY(!(o & ORIGIN_READ)))
    return make_origin(t->clock, set);
  Read *r = read_of(t, o);
  u64 time = ++t->clock;
  if (r) {
    t->reads[time % READS] = *r;
    t->reads[time % READS].time = time;
  }
  return make_origin(time, set) | ORIGIN_READ;
}

static Origin unknown(Thread *t, bool any) { return make_origin(t->clock, doubtful_set(t, hot.promises, any)); }

INLINE Variable *declared_in(Thread *t, Slot *s, u64 address) {
  if (LIKELY(!s->declared) || s->declared > hot.variables)
    return 0;
  Variable *v = &t->variables[s->declared - 1];
  return v->kind == POINTER && v->address / 8 == address / 8 ? v : 0;
}

/* Declares a restrict pointer that lives in a register. */
API Handle __rsan_declare(const Site *site) {
  ENTER(0);
  return handle_of(t, push_variable(t, POINTER, site, 0));
}

API Origin __rsan_assign(Handle h, Origin o) {
  ENTER(o);
  Variable *v = variable_of(t, h);
  return v ? based_on(t, v, o) : o;
}

/* Declares restrict pointers that live in memory, and returns the first. Those of a parameter
 * have been assigned already. */
API Handle __rsan_declare_at(const Site *site, u64 address, u64 count, u64 stride, u64 assigned) {
  ENTER(0);
  u64 first = hot.variables;
  for (u64 i = 0; i < count; i++, address += stride) {
    Variable *v = push_variable(t, POINTER, site, address);
    slot_at(t, address)->declared = hot.variables;
    if (assigned)
      begin_promise(t, v);
  }
  return count ? handle_of(t, &t->variables[first]) : 0;
}

/* Returns the origin of a pointer that came from out of sight. It may be based on what has
 * escaped, or with `any`, on every pointer. */
API Origin __rsan_unknown(u64 any) {
  ENTER(0);
  return unknown(t, any);
}

API void __rsan_escape(Origin o) {
  ENTER();
  escape(t, set_of(t, o));
}

INLINE void store_slot(Thread *t, Slot *s, u64 address, u64 value, Origin o) {
  s->value = value;
  s->origin = o;
  s->assigned = hot.era;
  if (UNLIKELY(s->read)) {
    s->read = 0;
    hot.era++;
  }
  if (o)
    escape(t, set_of(t, o));
  Variable *v = declared_in(t, s, address);
  if (v && !v->promise)
    begin_promise(t, v);
}

/* Follows the store of a pointer. With `ordered`, later accesses are known to be later. */
API void __rsan_store(u64 address, u64 value, Origin o, u64 ordered) {
  ENTER();
  store_slot(t, slot_at(t, address), address, value, o);
  hot.era += ordered;
}

INLINE Origin load_slot(Thread *t, Slot *s, u64 address, u64 value) {
  if (UNLIKELY(!s))
    return unknown(t, false);
  Origin o = LIKELY(s->value == value) ? s->origin : unknown(t, false);
  Variable *v = declared_in(t, s, address);
  return v ? based_on(t, v, o) : o;
}

/* Returns the origin of a pointer that has just been loaded. */
API Origin __rsan_load(u64 address, u64 value) {
  ENTER(0);
  return load_slot(t, find_slot(t, address), address, value);
}

/* Returns the origin of a pointer read from an undeclared restrict pointer by the current frame. */
static Origin read_undeclared(Thread *t, const Site *site, u64 address, Slot *s, Origin o) {
  Variable *frame = top_frame(t), *declared = declared_in(t, s, address);
  if (!frame || !frame->promise || (declared && declared > frame)) /* the frame's own, after all */
    return o;
  u32 set = set_of(t, o);
  Set *members = &t->sets[set];
  u32 youngest = MAX(MAX(members->member, members->doubt), frame->promise);
  Read *r = &t->reads[(s->read - 1) % READS];
  if (!s->read || r->address != address || r->frame != frame->promise || r->era <= s->assigned ||
      r->time < promise_at(t, youngest)->time || r->site->size != site->size) {
    if (s->assigned >= hot.era)
      hot.era = s->assigned + 1;
    u64 time = ++t->clock;
    r = &t->reads[time % READS];
    *r = (Read){.time = time, .era = hot.era, .address = address, .site = site, .frame = frame->promise};
    s->read = time % READS + 1;
  }
  return make_origin(r->time, set) | ORIGIN_READ;
}

/* Follows the load of an undeclared restrict pointer, whose origin so far is o. */
API Origin __rsan_read(const Site *site, u64 address, u64 value, Origin o) {
  ENTER(o);
  Slot *s = slot_at(t, address);
  if (UNLIKELY(s->value != value)) { /* assigned out of sight */
    s->assigned = s->value ? hot.era : MAX(hot.unseen, s->assigned);
    s->value = value;
    s->origin = unknown(t, false);
  }
  return read_undeclared(t, site, address, s, o);
}

/* Follows the call of an accessor: the pointer that it read becomes the caller's. */
API Origin __rsan_adopt(Origin o) {
  ENTER(o);
  Read *r = read_of(t, o);
  if (!r || (r->frame <= hot.promises && promise_at(t, r->frame)->time <= r->time && alive(t, r->frame)))
    return o;
  Slot *s = slot_at(t, r->address);
  return r->era > s->assigned ? read_undeclared(t, r->site, r->address, s, o) : o;
}

/* Forgets the pointers in a range, which ends the promises of the undeclared ones. */
static void clear_slots(Thread *t, u64 address, u64 size) {
  for (u64 end = address + size, stop; address < end; address = stop) {
    stop = MIN(end, (address | (CHUNK - 1)) + 1);
    Slot *s = find_slot(t, address);
    for (u64 word = address & ~(u64)7; s && word < stop; word += 8, s++)
      if (s->value)
        *s = (Slot){.assigned = hot.era, .declared = s->declared};
  }
}

/* Follows a memmove, before it happens. */
static void copy_slots(Thread *t, u64 to, u64 from, u64 size) {
  u64 skip = -from % 8;
  if (size < skip + 8)
    return;
  u64 words = (size - skip) / 8, step = to > from ? -8 : 8;
  u64 offset = to > from ? skip + 8 * (words - 1) : skip;
  for (; words; words--, offset += step) {
    Slot *source = find_slot(t, from + offset), *target = find_slot(t, to + offset);
    if (source && (source->value || source->declared)) {
      u64 value = *(const u64 *)(from + offset);
      Variable *v = declared_in(t, source, from + offset);
      if (value == source->value || (v && v->promise)) {
        Origin o = load_slot(t, source, from + offset, value);
        store_slot(t, slot_at(t, to + offset), to + offset, value, o);
        continue;
      }
    }
    if (target && (target->value || target->declared)) {
      store_slot(t, target, to + offset, 0, 0);
    } else if (!source && !target) { /* skip to the edge of the nearer chunk */
      u64 a = (from + offset) % CHUNK, b = (to + offset) % CHUNK;
      u64 empty = MIN((to > from ? MIN(a, b) : CHUNK - 1 - MAX(a, b)) / 8, words - 1);
      words -= empty;
      offset += empty * step;
    }
  }
}

API void __rsan_copy(u64 to, u64 from, u64 size) {
  ENTER();
  /* With no promise in force, the copies can at worst come to look unknown. */
  if (hot.variables || size <= 256)
    copy_slots(t, to, from, size);
}

/* Follows the copy that a call makes of an argument passed in memory. The original may be gone. */
API void __rsan_passed(u64 to, u64 from, u64 size) {
  ENTER();
  for (u64 offset = 0; offset + 8 <= size; offset += 8) {
    u64 value;
    memcpy(&value, (const char *)to + offset, 8);
    Slot *source = from ? find_slot(t, from + offset) : 0;
    if (!from)
      store_slot(t, slot_at(t, to + offset), to + offset, value, unknown(t, true));
    else if (source && (source->value || source->declared))
      store_slot(t, slot_at(t, to + offset), to + offset, value, load_slot(t, source, from + offset, value));
  }
}

/* Forgets the pointers in memory that code out of sight has written, or is about to. */
API void __rsan_forget(u64 address, u64 size) {
  ENTER();
  clear_slots(t, address, size);
}
