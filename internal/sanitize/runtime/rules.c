/* When two accesses to one byte conflict, and when one of them need no longer be remembered.
 * Whatever does not conflict now never will: promises only end, and pointers only escape. */

INLINE bool writes(const Record *r) { return r->site->flags & SITE_WRITE; }

INLINE bool same_record(const Record *a, const Record *b) {
  return a->site == b->site && a->time == b->time && a->era == b->era && a->object == b->object &&
         a->set == b->set && a->frame == b->frame && a->kind == b->kind;
}

INLINE u64 hash_record(u64 hash, const Record *r) {
  return mix(hash, (u64)r->site + (r->time << 24) + (r->era << 12) + r->object * 31 + ((u64)r->set << 40));
}

INLINE bool through_undeclared(const Record *r) { return r->kind == VIA || r->kind == INSIDE; }

/* Reports whether the undeclared pointer at an address has stayed as it is since before an era. */
INLINE bool unassigned_since(Thread *t, u64 address, u64 era) {
  Slot *s = find_slot(t, address);
  return s && s->assigned < era;
}

/* Cuts a record down to what the lowest `limit` promises need, all of which had begun by its
 * time. Returns false if they need none of it. */
INLINE bool narrow(Thread *t, Record *r, u32 limit) {
  if (!limit)
    return false;
  Promise *top = promise_at(t, limit);
  r->time = top->time;
  r->set = set_below(t, r->set, limit);
  if (r->kind == PLAIN)
    return top->pointers;
  if (top->frames && (!r->frame || (r->frame <= limit && alive(t, r->frame))) &&
      (!through_undeclared(r) || unassigned_since(t, r->object, r->era)))
    return true;
  if (r->kind >= SCOPED)
    return false;
  *r = (Record){.site = r->site, .time = r->time, .set = r->set};
  return top->pointers;
}

/* Cuts an older record down to what the promises that still stand need. */
INLINE bool refresh(Thread *t, Record *r) { return narrow(t, r, begun_by(t, r->time, hot.promises)); }

/* Returns the read that explains an undeclared pointer in a report. */
static const Site *undeclared_site(Thread *t, u64 address) {
  Slot *s = find_slot(t, address);
  Read *r = s && s->read ? &t->reads[s->read - 1] : 0;
  return r && r->address == address ? r->site : 0;
}

/* Rule 3, for an access a through an undeclared pointer. Both records are fresh. */
static Rule undeclared_rule(Thread *t, const Record *a, const Record *b) {
  if (!through_undeclared(a) || b->kind == PLAIN || b->kind >= SCOPED || (b->frame && b->frame != a->frame) ||
      b->time < promise_at(t, a->frame)->time || !unassigned_since(t, a->object, b->era))
    return NONE;
  if (through_undeclared(b))
    return a->object != b->object && unassigned_since(t, b->object, a->era) ? TWO_OBJECTS : NONE;
  if (b->kind == NAMED)
    return VARIABLE;
  if (b->kind == FIELD && a->kind == INSIDE)
    return HOLDER;
  /* b may go through a declared pointer of the same function, from which a's was assigned. */
  u32 position = t->sets[b->set].member;
  if (position && alive(t, position) && promise_at(t, position)->time <= a->time &&
      promiser(t, position)->frame == promiser(t, a->frame)->frame)
    return TWO_OBJECTS;
  return NONE;
}

/* Returns a scope of a that b's !noalias list rules out, as stock LLVM reads the two. Only scopes
 * that have not begun anew since an era count. */
static const Scope *excluded_scope(const Facts *a, const Facts *b, const u64 *began, u64 era) {
  const Scope *s = a->scopes, *end = s + a->members;
  const Scope *outsider = b->scopes + b->members, *last = outsider + b->outsiders;
  while (s < end) {
    const Scope *first = s;
    bool all = true;
    for (; s < end && s->domain == first->domain; s++) {
      while (outsider < last && outsider->index < s->index)
        outsider++;
      all &= outsider < last && outsider->index == s->index && began[s->index] <= era;
    }
    if (all)
      return first;
  }
  return 0;
}

NOINLINE Conflict special_conflict(Thread *t, const Record *a, const Record *b) {
  if (a->kind == SCOPED && b->kind == SCOPED && a->frame == b->frame) {
    const u64 *began = promiser(t, a->frame)->scopes;
    const Facts *x = (const Facts *)a->object, *y = (const Facts *)b->object;
    const Scope *s = excluded_scope(x, y, began, MIN(a->era, b->era));
    bool first = s;
    if (s || (s = excluded_scope(y, x, began, MIN(a->era, b->era))))
      return (Conflict){SCOPE, first, .scope = s->name};
  }
  Rule rule;
  if ((rule = undeclared_rule(t, a, b)))
    return (Conflict){rule, true, undeclared_site(t, a->object)};
  if ((rule = undeclared_rule(t, b, a)))
    return (Conflict){rule, false, undeclared_site(t, b->object)};
  return (Conflict){NONE};
}

/* Returns the highest declared pointer that two fresh records both fall under and differ on. */
INLINE u32 disagreement(Thread *t, const Record *a, const Record *b, bool *in_a) {
  if (a->set == b->set)
    return 0;
  u32 limit = begun_by(t, MIN(a->time, b->time), hot.promises);
  return first_difference(t, set_below(t, a->set, limit), set_below(t, b->set, limit), in_a);
}

/* Returns the rule that two fresh records break if they share a byte. */
INLINE Conflict conflict(Thread *t, const Record *a, const Record *b) {
  if (UNLIKELY(a->kind == DEAD) && !(b->site->flags & SITE_LIFETIME))
    return (Conflict){LIFETIME};
  if (!writes(a) && !writes(b))
    return (Conflict){NONE};
  bool in_a;
  u32 position = a->kind < SCOPED && b->kind < SCOPED ? disagreement(t, a, b, &in_a) : 0;
  if (position)
    return (Conflict){DECLARED, in_a, promiser(t, position)->site};
  return a->kind != PLAIN && b->kind != PLAIN ? special_conflict(t, a, b) : (Conflict){NONE};
}

/* Reports whether whatever conflicts with the fresh record `old` also conflicts with `young`. */
static bool covers(Thread *t, const Record *young, const Record *old) {
  if ((writes(old) && !writes(young)) || young->time < old->time)
    return false;
  if (old->kind == PLAIN ? young->kind >= SCOPED
                         : old->kind != young->kind || old->object != young->object ||
                               old->frame != young->frame || old->era > young->era)
    return false;
  /* A report names the real write to a pointer, if there is one. */
  if (young->site->flags & ~old->site->flags & SITE_POINTER)
    return false;
  return set_below(t, young->set, begun_by(t, old->time, hot.promises)) == old->set;
}
