/* Declarations and promises.
 *
 * Variables form a stack in order of declaration, so ending one ends all above it: that is how
 * an exception or a longjmp ends the blocks that it skips. Promises form a second stack, in the
 * order in which they began. A promise lives as long as its variable does; one that has ended
 * under a living one stays as a hole.
 *
 * Instrumented code holds a variable by a handle, which does nothing once the variable has ended. */

typedef u64 Handle;
enum { INDEX_BITS = 26 };

/* The flags of a function's site. */
enum {
  FRAME_PROMISES = 1,  /* the execution itself promises: rule 3, or alias scopes */
  FRAME_LIFETIMES = 2, /* its dead allocas are watched, so every access matters */
};

INLINE Handle handle_of(Thread *t, Variable *v) { return v->id << INDEX_BITS | (u64)(v - t->variables); }

INLINE Variable *variable_of(Thread *t, Handle h) {
  u64 i = h & ((1 << INDEX_BITS) - 1);
  return i < hot.variables && handle_of(t, &t->variables[i]) == h ? &t->variables[i] : 0;
}

/* Positions count from 1. */
INLINE Promise *promise_at(Thread *t, u32 position) { return &t->promises[position - 1]; }

INLINE bool alive(Thread *t, u32 position) {
  Promise *p = promise_at(t, position);
  return p->variable < hot.variables && t->variables[p->variable].id == p->id;
}

INLINE Variable *promiser(Thread *t, u32 position) { return &t->variables[promise_at(t, position)->variable]; }

/* Returns how many of the lowest `limit` promises had begun at a time. */
INLINE u32 begun_by(Thread *t, u64 time, u32 limit) {
  if (!limit || promise_at(t, limit)->time <= time)
    return limit;
  u32 low = 0, high = limit - 1;
  while (low < high) {
    u32 middle = (low + high + 1) / 2;
    if (promise_at(t, middle)->time <= time)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

INLINE Variable *top_frame(Thread *t) {
  u32 frame = hot.variables ? t->variables[hot.variables - 1].frame : 0;
  return frame ? &t->variables[frame - 1] : 0;
}

INLINE Variable *push_variable(Thread *t, VariableKind kind, const Site *site, u64 address) {
  if (UNLIKELY(hot.variables == t->variable_capacity)) {
    if (hot.variables == 1 << INDEX_BITS)
      fatal("too many restrict pointers are in scope");
    t->variables = grow(t->variables, &t->variable_capacity, sizeof(Variable));
  }
  u32 below = hot.variables++;
  Variable *v = &t->variables[below];
  v->id = ++t->ids;
  v->site = site;
  v->kind = kind;
  v->promise = 0;
  v->frame = kind == FRAME ? below + 1 : below ? v[-1].frame : 0;
  v->call = kind == CALL ? below + 1 : below ? v[-1].call : 0;
  v->address = address;
  return v;
}

INLINE void begin_promise(Thread *t, Variable *v) {
  if (UNLIKELY(hot.promises == t->promise_capacity))
    t->promises = grow(t->promises, &t->promise_capacity, sizeof(Promise));
  u32 below = hot.promises;
  Promise *p = &t->promises[below];
  p->time = ++t->clock;
  p->id = v->id;
  p->variable = v - t->variables;
  p->escaped = 0;
  p->pointers = (below ? p[-1].pointers : 0) + (v->kind == POINTER || v->site->flags & FRAME_LIFETIMES);
  p->frames = (below ? p[-1].frames : 0) + (v->kind == FRAME);
  v->promise = hot.promises = below + 1;
}

/* Ends every variable from an index up. */
INLINE void end_variables(Thread *t, u64 index) {
  hot.variables = index;
  u32 height = hot.promises;
  while (height && !alive(t, height))
    height--;
  hot.promises = height;
  if (height <= t->horizon) {
    t->horizon = height;
    forget_young(t);
    if (!height)
      forget_old(t);
  }
}

/* Starts the execution of a function. scopes has room for as many alias scopes as the site's size. */
API Handle __rsan_enter(const Site *site, u64 *scopes) {
  ENTER(0);
  u64 sp = (u64)__builtin_frame_address(0), pc = (u64)__builtin_return_address(0);
  /* Frames that this one overwrites were left by a jump into code that is not instrumented. */
  for (Variable *f; (f = top_frame(t)) && (f->address < sp || (f->address == sp && f->pc == pc));)
    end_variables(t, f - t->variables);
  Variable *v = push_variable(t, FRAME, site, sp);
  v->pc = pc;
  v->scopes = scopes;
  if (site->flags & FRAME_PROMISES) {
    v->era = ++hot.era;
    for (u32 i = 0; i < site->size; i++)
      scopes[i] = v->era;
    begin_promise(t, v);
  }
  return handle_of(t, v);
}

/* Ends a variable or a frame, and whatever was declared after it. */
API void __rsan_end(Handle h) {
  ENTER();
  Variable *v = variable_of(t, h);
  if (v)
    end_variables(t, v - t->variables);
}

/* At a landing pad: ends the calls and frames from an index up, but not the blocks before them. */
API void __rsan_caught(u64 index) {
  ENTER();
  while (index < hot.variables && t->variables[index].kind == POINTER)
    index++;
  if (index < hot.variables)
    end_variables(t, index);
}

/* After setjmp has returned: ends all that was declared since it was called. */
API void __rsan_jumped(u64 index) {
  ENTER();
  if (index < hot.variables)
    end_variables(t, index);
}

/* Starts a call whose alias scopes hold for every access that it makes. */
API Handle __rsan_call(const Site *site) {
  ENTER(0);
  return handle_of(t, push_variable(t, CALL, site, 0));
}

/* Starts an alias scope anew. */
API void __rsan_renew(Handle frame, u64 scope) {
  ENTER();
  Variable *v = variable_of(t, frame);
  if (v)
    v->scopes[scope] = v->era = ++hot.era;
}
