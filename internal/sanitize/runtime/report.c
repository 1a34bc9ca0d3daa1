/* Reports. */

static pthread_mutex_t report_lock = PTHREAD_MUTEX_INITIALIZER;
static u64 reports;
static pid_t reporter;

/* The pairs of places that have been reported or suppressed, as hashes in an open table. */
enum { PAIRS = 1 << 16 };
static u64 pairs[PAIRS], pair_count;

static u64 hash_place(const Site *s) {
  u64 hash = mix(0, (u64)s->line << 32 | s->column);
  for (const char *c = s->file; *c; c++)
    hash = mix(hash, *c);
  return hash;
}

/* Returns the entry of a pair of places, in either order, and sets key to what it holds or would. */
static u64 *pair_entry(const Site *a, const Site *b, u64 *key) {
  *key = (hash_place(a) + hash_place(b)) | 1;
  u64 i = *key >> 48;
  while (pairs[i] && pairs[i] != *key)
    i = (i + 1) % PAIRS;
  return &pairs[i];
}

static bool site_is_suppressed(const Site *s) {
  if (!s)
    return false;
  const char *slash = strrchr(s->file, '/');
  return suppressed("fun", s->function) || suppressed("src", s->file) || (slash && suppressed("src", slash + 1));
}

static const struct {
  const char *name, *other, *hint;
} rules[] = {
    [DECLARED] = {"restrict-violation", "not based on it",
                  "Make both accesses through the pointer, keep the two ranges apart, or remove restrict from it."},
    [TWO_OBJECTS] = {"restrict-violation", "based on another restrict pointer",
                     "Give the two pointers separate memory, or remove restrict from them."},
    [VARIABLE] = {"restrict-violation", "to a variable by name",
                  "Reach the variable through the pointer alone, or remove restrict from it."},
    [HOLDER] = {"restrict-violation", "to a field of the struct that holds it",
                "Do not point the member at its own struct's fields, or remove restrict from it."},
    [SCOPE] = {"alias-scope-violation", "which has the scope in !noalias",
               "Check the source with -fsanitize=restrict. If that is silent, whatever wrote this metadata is wrong."},
    [LIFETIME] = {"dead-alloca-access", "", "Move the access inside the object's lifetime, or widen the lifetime markers."},
};

static const char *action(const Site *s) {
  if (s->flags & SITE_FREE)
    return "FREE (a write)";
  if (s->flags & SITE_LIFETIME)
    return "LIFETIME MARKER (a write)";
  if (s->flags & SITE_POINTER)
    return "WRITE through the restrict pointer stored here (a write to that pointer)";
  return s->flags & SITE_WRITE ? "WRITE" : "READ";
}

static void print_access(const char *lead, const Site *s, Conflict c, bool based, const char *name) {
  say("%s%s", lead, action(s));
  if (s->name)
    say(" by %s", s->name);
  say(" at %s:%u:%u in %s", s->file, s->line, s->column, s->function);
  if (c.rule == LIFETIME)
    say("\n");
  else if (based)
    say(", %s '%s'\n", c.rule == SCOPE ? "in the scope" : "based on", name);
  else if (c.rule == DECLARED)
    say(", not based on '%s'\n", name);
  else
    say(", %s\n", rules[c.rule].other);
}

static void print_report(const Stack *stack, Conflict c, const Site *first, const Site *second, u64 address, u64 size) {
  const char *name = c.scope ? c.scope : c.pointer ? c.pointer->name : "(unnamed)";
  say("=================================================================\n");
  say("==%d==ERROR: RestrictSanitizer: %s on %lu byte%s at [0x%lx, 0x%lx)\n", getpid(), rules[c.rule].name, size,
      size == 1 ? "" : "s", address, address + size);
  print_access("", second, c, !c.first_is_based, name);
  print_stack(stack, second);
  say("\n");
  if (c.rule == LIFETIME)
    say("The object has been dead since %s:%u:%u in %s\n", first->file, first->line, first->column, first->function);
  else
    print_access("Previous ", first, c, c.first_is_based, name);
  const Site *p = c.pointer;
  if (p && p->flags & SITE_POINTER)
    say("'%s' is a restrict pointer, read at %s:%u:%u in %s\n", name, p->file, p->line, p->column, p->function);
  else if (p && p->column)
    say("'%s' is declared restrict at %s:%u:%u in %s\n", name, p->file, p->line, p->column, p->function);
  else if (p)
    say("'%s' is declared restrict at %s:%u\n", name, p->file, p->line);
  say("\nHINT: %s\n", rules[c.rule].hint);
  say("SUMMARY: RestrictSanitizer: %s %s:%u:%u in %s\n", rules[c.rule].name, second->file, second->line,
      second->column, second->function);
}

/* t is null if the conflict was found inline, and so cannot be an ended frame's. */
static void report(Thread *t, Conflict c, const Record *first, const Record *second, u64 address, u64 size) {
  /* A conflict that is passed over may come up again in every iteration of a loop. */
  static u64 settled[1 << 12];
  u64 sites = mix(mix(mix(0, (u64)c.pointer), (u64)first->site), (u64)second->site), *seen = &settled[sites >> 52];
  if (__atomic_load_n(seen, __ATOMIC_RELAXED) == sites)
    return;
  int saved_errno = errno;
  pthread_mutex_lock(&report_lock);
  read_options();
  u64 key, *entry = pair_entry(first->site, second->site, &key);
  bool known = *entry || pair_count >= PAIRS / 2 || (c.pointer && suppressed("pointer", c.pointer->name)) ||
               site_is_suppressed(c.pointer);
  bool settles = known;
  Stack stack = {0};
  if (!known)
    _Unwind_Backtrace(collect_frame, &stack);
  if (!known && t && end_vanished_frames(t, &stack)) {
    Record a = *first, b = *second;
    known = !refresh(t, &a) || !refresh(t, &b) || !(c = conflict(t, &a, &b)).rule;
  }
  if (!known) {
    *entry = key;
    pair_count++;
    if (!site_is_suppressed(first->site) && !site_is_suppressed(second->site)) {
      open_log();
      print_report(&stack, c, first->site, second->site, address, size);
      if (options.halt_on_error) {
        say("==%d==ABORTING\n", getpid());
        quit(options.exitcode);
      }
      flush();
      reports = reporter == getpid() ? reports + 1 : 1;
      reporter = getpid();
    }
  }
  if (settles || *entry)
    __atomic_store_n(seen, sites, __ATOMIC_RELAXED);
  pthread_mutex_unlock(&report_lock);
  errno = saved_errno;
}

/* Reports two ranges that instrumented code has found to overlap. */
API void __rsan_clash(const Clash *c, u64 low1, u64 high1, u64 low2, u64 high2) {
  ENTER();
  u64 low = MAX(low1, low2);
  report(0, (Conflict){DECLARED, c->first_is_based, c->pointer}, &(Record){c->first}, &(Record){c->second}, low,
         MIN(high1, high2) - low);
}

/* A program that went on after its reports still fails. */
__attribute__((destructor(101))) static void finish(void) {
  if (!reports || reporter != getpid())
    return;
  say("==%d==RestrictSanitizer: %lu report%s\n", getpid(), reports, reports == 1 ? "" : "s");
  flush();
  if (options.exitcode) {
    fflush(0);
    _exit(options.exitcode);
  }
}
