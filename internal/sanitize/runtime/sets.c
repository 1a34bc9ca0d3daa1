/* Sets of positions in the promise stack. They are interned, so there are as many as the program
 * has ways to nest its pointers, however many blocks it executes. */

INLINE u32 *set_bucket(Thread *t, Set s) {
  u64 hash = mix(mix(0, (u64)s.rest << 32 | s.member), s.doubt * 2 + s.any);
  return &t->set_buckets[hash >> 40 & (t->set_capacity - 1)];
}

static void link_set(Thread *t, u32 id) {
  u32 *bucket = set_bucket(t, t->sets[id]);
  t->sets[id].next = *bucket;
  *bucket = id;
}

/* When the table is full, every new set is this one: "may be based on anything". */
enum { LAST_SET = (1 << SET_BITS) - 1, ALL_POSITIONS = 0x7fffffff };

NOINLINE u32 new_set(Thread *t, Set s) {
  if (t->set_count > LAST_SET)
    return LAST_SET;
  if (t->set_count == t->set_capacity) {
    munmap(t->set_buckets, t->set_capacity * sizeof(u32));
    t->sets = grow(t->sets, &t->set_capacity, sizeof(Set));
    t->set_buckets = map(t->set_capacity * sizeof(u32));
    for (u32 id = 1; id < t->set_count; id++)
      link_set(t, id);
  }
  u32 id = t->set_count++;
  if (s.member) {
    Set *rest = &t->sets[s.rest], *far = &t->sets[rest->skip];
    s.length = rest->length + 1;
    s.skip = far->member && rest->length - far->length == far->length - t->sets[far->skip].length ? far->skip : s.rest;
  }
  t->sets[id] = id == LAST_SET ? (Set){.doubt = ALL_POSITIONS, .any = true} : s;
  link_set(t, id);
  return id;
}

INLINE u32 intern_set(Thread *t, Set s) {
  for (u32 id = *set_bucket(t, s); id; id = t->sets[id].next) {
    Set *o = &t->sets[id];
    if (o->rest == s.rest && o->member == s.member && o->doubt == s.doubt && o->any == s.any)
      return id;
  }
  return new_set(t, s);
}

static u32 doubtful_set(Thread *t, u32 positions, bool any) {
  return positions ? intern_set(t, (Set){.doubt = positions, .any = any}) : 0;
}

INLINE u32 prepend(Thread *t, u32 set, u32 position) {
  return intern_set(t, (Set){.rest = set, .member = position, .doubt = t->sets[set].doubt, .any = t->sets[set].any});
}

/* A list is rebuilt by recursion, to this depth. Beyond it, members become mere doubts. */
enum { REBUILD_DEPTH = 64 };

NOINLINE u32 insert_member(Thread *t, u32 set, u32 position, u32 depth) {
  Set s = t->sets[set];
  if (s.member < position)
    return prepend(t, set, position);
  if (s.member == position)
    return set;
  if (depth == REBUILD_DEPTH)
    return doubtful_set(t, MAX(s.member, s.doubt), true);
  return prepend(t, insert_member(t, s.rest, position, depth + 1), s.member);
}

INLINE u32 with_member(Thread *t, u32 set, u32 position) {
  return LIKELY(t->sets[set].member < position) ? prepend(t, set, position) : insert_member(t, set, position, 0);
}

NOINLINE u32 lower_doubt(Thread *t, u32 set, u32 limit, u32 depth) {
  Set s = t->sets[set];
  if (!s.member || depth == REBUILD_DEPTH)
    return doubtful_set(t, limit, s.any || s.member);
  return prepend(t, lower_doubt(t, s.rest, limit, depth + 1), s.member);
}

/* Returns the part of a set that lies in the lowest `limit` positions. */
INLINE u32 set_below(Thread *t, u32 set, u32 limit) {
  for (Set *s; (s = &t->sets[set])->member > limit;)
    set = t->sets[s->skip].member > limit ? s->skip : s->rest;
  return UNLIKELY(t->sets[set].doubt > limit) ? lower_doubt(t, set, limit, 0) : set;
}

/* Returns the promises that a pointer is based on now. */
INLINE u32 set_of(Thread *t, Origin o) {
  u32 set = o & ((1 << SET_BITS) - 1);
  if (UNLIKELY(set >= t->set_count)) /* made by another thread, and carried here by a fiber */
    return doubtful_set(t, hot.promises, true);
  Set *s = &t->sets[set];
  u32 highest = MAX(s->member, s->doubt);
  if (LIKELY(!highest || (highest <= hot.promises && promise_at(t, highest)->time <= o >> TIME_SHIFT)))
    return set;
  return set_below(t, set, begun_by(t, o >> TIME_SHIFT, MIN(highest, hot.promises)));
}

/* Notes that a pointer has gone where the library may lose sight of it. */
INLINE void escape(Thread *t, u32 set) {
  for (u32 position; (position = t->sets[set].member) && promise_at(t, position)->escaped != set;
       set = t->sets[set].rest)
    promise_at(t, position)->escaped = set;
}

INLINE bool doubts(Thread *t, u32 set, u32 position) {
  Set *s = &t->sets[set];
  return position <= s->doubt && (s->any || promise_at(t, position)->escaped);
}

/* Returns the highest living promise that one of two sets surely has and the other surely lacks,
 * or 0. Both lie in the same positions. */
INLINE u32 first_difference(Thread *t, u32 a, u32 b, bool *in_a) {
  while (a != b) {
    u32 x = t->sets[a].member, y = t->sets[b].member, position = MAX(x, y);
    if (!position)
      break;
    if (x != y && alive(t, position) && !doubts(t, x > y ? b : a, position)) {
      *in_a = x > y;
      return position;
    }
    if (x == position)
      a = t->sets[a].rest;
    if (y == position)
      b = t->sets[b].rest;
  }
  return 0;
}
