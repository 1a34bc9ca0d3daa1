/* The entry points for accesses: one at a time, a loop's pattern, or a loop's log. */

/* How many of the calls around an access lend it their alias scopes. */
enum { CALL_DEPTH = 4 };

/* Works out what rule 3 makes of an access. Returns the read that it is based on, if any. */
INLINE const Read *classify(Thread *t, Record *r, Origin o) {
  u32 flags = r->site->flags;
  if (!(flags & (SITE_SMALL | SITE_OWN)))
    return 0;
  Variable *own = top_frame(t);
  u32 only = flags & SITE_SMALL || !own ? 0 : own->promise;
  if (o & ORIGIN_READ) {
    const Read *read = read_of(t, o);
    if (!read || (only && read->frame != only) || read->frame > hot.promises ||
        promise_at(t, read->frame)->time > read->time || !alive(t, read->frame) ||
        !unassigned_since(t, read->address, read->era))
      return 0;
    r->kind = VIA;
    r->frame = read->frame;
    r->object = read->address;
    r->era = hot.era;
    return read;
  }
  Set *s = &t->sets[r->set];
  if (s->doubt || !(s->member || flags & (SITE_NAMED | SITE_FIELD)))
    return 0;
  r->kind = flags & SITE_NAMED ? NAMED : flags & SITE_FIELD ? FIELD : BARE;
  r->frame = only;
  r->era = hot.era;
  return 0;
}

static void touch_scoped(Thread *t, const Site *site, const Facts *facts, Variable *frame, const Bytes *b) {
  if (!frame->promise)
    return;
  Record r = {site, promise_at(t, hot.promises)->time, frame->era, (u64)facts, .frame = frame->promise, .kind = SCOPED};
  touch_bytes(t, r, b);
}

static void touch_part(Thread *t, Record r, RecordKind kind, u64 low, u64 high) {
  Bytes part = range(low, high - low);
  r.kind = kind;
  if (low < high && hot.promises)
    touch_bytes(t, r, &part);
}

/* Checks the pieces of a pattern one by one, for an access that comes near its pointer's holder. */
static void touch_near_holder(Thread *t, Record r, const Bytes *b, u64 holder, const u32 *fields) {
  for (u64 k = 0; k < b->count[2]; k++)
    for (u64 j = 0; j < b->count[1]; j++)
      for (u64 i = 0; i < b->count[0]; i++) {
        u64 low = b->list ? b->list[i] : b->base + i * b->stride[0] + j * b->stride[1] + k * b->stride[2];
        u64 high = low + b->size;
        for (const u32 *f = fields; f[1]; f += 2) {
          u64 start = MAX(low, holder + f[0]), end = MIN(high, holder + f[1]);
          if (start < end) {
            touch_part(t, r, VIA, low, start);
            touch_part(t, r, INSIDE, start, low = end);
          }
        }
        touch_part(t, r, VIA, low, high);
      }
}

static void check(Thread *t, const Site *site, Origin o, const Bytes *b) {
  if (!hot.promises)
    return;
  Promise *top = promise_at(t, hot.promises);
  Record r = {site, top->time, .set = set_of(t, o)};
  if (!top->frames)
    return touch_bytes(t, r, b);

  const Read *read = classify(t, &r, o);
  bool scoped = top_frame(t)->scopes || t->variables[hot.variables - 1].call;
  u64 low, holder = read ? read->address - read->site->offset : 0;
  if (read && read->site->size && hull(b, &low) > holder && low < holder + read->site->size) {
    touch_near_holder(t, r, b, holder, read->site->fields);
  } else if (r.kind != PLAIN || top->pointers) {
    touch_bytes(t, r, b);
  }
  if (!scoped || !hot.promises)
    return;
  if (site->facts)
    touch_scoped(t, site, site->facts, top_frame(t), b);
  u32 call = hot.variables ? t->variables[hot.variables - 1].call : 0;
  for (int depth = 0; call > 1 && call <= hot.variables && depth < CALL_DEPTH; depth++) {
    Variable *v = &t->variables[call - 1];
    touch_scoped(t, site, v->site->facts, &t->variables[v->frame - 1], b);
    call = v[-1].call;
  }
}

INLINE void check_range(Thread *t, const Site *site, Origin o, u64 address, u64 size) {
  if (UNLIKELY(!hot.promises || !size))
    return;
  if (LIKELY(!promise_at(t, hot.promises)->frames))
    return touch_plain(t, site, set_of(t, o), address, size);
  Bytes b = range(address, size);
  check(t, site, o, &b);
}

API void __rsan_access(const Site *site, Origin o, u64 address, u64 size) {
  ENTER();
  check_range(t, site, o, address, size);
}

/* Follows a loop nest in which an access has touched base + i*s0 + j*s1 + k*s2, for all i < n0,
 * j < n1 and k < n2. */
API void __rsan_pattern(const Site *site, Origin o, u64 base, i64 s0, u64 n0, i64 s1, u64 n1, i64 s2, u64 n2) {
  ENTER();
  const i64 strides[] = {s0, s1, s2};
  const u64 counts[] = {n0, n1, n2};
  Bytes b = range(base, site->size);
  u64 stride[DIMENSIONS], count[DIMENSIONS];
  int used = 0, kept = 0;
  for (int d = 0; d < DIMENSIONS; d++) {
    if (counts[d] == 1 || !strides[d])
      continue;
    u64 step = strides[d] < 0 ? -(u64)strides[d] : (u64)strides[d];
    if (strides[d] < 0)
      b.base -= step * (counts[d] - 1);
    int i = used++;
    for (; i && stride[i - 1] > step; i--) {
      stride[i] = stride[i - 1];
      count[i] = count[i - 1];
    }
    stride[i] = step;
    count[i] = counts[d];
  }
  for (int d = 0; d < used; d++) {
    if (!kept && stride[d] <= b.size) {
      b.size += stride[d] * (count[d] - 1);
    } else if (kept && stride[d] == b.stride[kept - 1] * b.count[kept - 1]) {
      b.count[kept - 1] *= count[d];
    } else {
      b.stride[kept] = stride[d];
      b.count[kept++] = count[d];
    }
  }
  if (kept)
    check(t, site, o, &b);
  else
    check_range(t, site, o, b.base, b.size);
}

/* Starts a loop that logs the addresses of `count` accesses. A signal handler's loops get other
 * logs than the one that it interrupted. */
API Log *__rsan_open(const Site *const *sites, u64 count) {
  Thread *t = this_thread();
  u32 first = t->log_count + count > LOGS ? 0 : t->log_count;
  t->log_count = first + count;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  Log *logs = &t->logs[first];
  for (u64 i = 0; i < count; i++) {
    logs[i].next = logs[i].addresses;
    logs[i].site = sites[i];
  }
  return logs;
}

/* Below this length, a log's addresses are checked one by one. */
enum { SHORT_LOG = 4 };

/* Reports whether each address follows the one before by a step, as a cursor's do. */
INLINE bool steps_by(const u64 *addresses, u64 length, u64 step) {
  if (addresses[length - 1] - addresses[0] != step * (length - 1))
    return false;
  u64 differs = 0;
  for (u64 i = 1; i < length; i++)
    differs |= addresses[i] - addresses[i - 1] - step;
  return !differs;
}

static void check_log(const Log *log, u64 length) {
  ENTER();
  u64 size = log->site->size;
  if (steps_by(log->addresses, length, size) || steps_by(log->addresses, length, -size))
    return check_range(t, log->site, log->origin, MIN(log->addresses[0], log->addresses[length - 1]), length * size);
  if (length < SHORT_LOG) {
    for (u64 i = 0; i < length; i++)
      check_range(t, log->site, log->origin, log->addresses[i], size);
    return;
  }
  Bytes b = {.size = size, .count = {length, 1, 1}, .list = log->addresses};
  check(t, log->site, log->origin, &b);
}

/* Checks and empties a loop's logs. With `last`, the loop has ended. */
API void __rsan_drain(Log *logs, u64 count, u64 last) {
  for (Log *log = logs; log < logs + count; log++) {
    if (log->next != log->addresses)
      check_log(log, log->next - log->addresses);
    log->next = log->addresses;
  }
  if (last)
    hot.thread->log_count = logs - hot.thread->logs;
}

/* Follows the start or the end of an object's life. */
API void __rsan_fresh(u64 address, u64 size) {
  ENTER();
  refresh_memory(t, address, size);
}

/* Under -fsanitize=alias-scopes: no access may touch this alloca until it is fresh again. */
API void __rsan_dead(const Site *site, u64 address, u64 size) {
  ENTER();
  Variable *frame = top_frame(t);
  if (!frame || !frame->promise || !size)
    return;
  Record r = {site, promise_at(t, hot.promises)->time, .frame = frame->promise, .kind = DEAD};
  touch_range(t, r, address, size);
}
