/* The machine's stack: printing it, and finding the frames that have left it unseen. */
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unwind.h>

enum { STACK_DEPTH = 32 };

typedef struct {
  u64 pcs[STACK_DEPTH];
  int count;
} Stack;

/* rsan.c puts the library into this section, to tell its frames from the program's. */
extern const char __start_rsan_text[] __attribute__((visibility("hidden")));
extern const char __stop_rsan_text[] __attribute__((visibility("hidden")));

static _Unwind_Reason_Code collect_frame(struct _Unwind_Context *context, void *data) {
  Stack *s = data;
  u64 pc = _Unwind_GetIP(context);
  if (pc >= (u64)__start_rsan_text && pc < (u64)__stop_rsan_text)
    s->count = 0;
  else if (pc)
    s->pcs[s->count++] = pc - 1;
  return s->count < STACK_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

typedef struct {
  u64 sp, function; /* of the frame to look for */
  u64 previous;     /* the function of the frame that the walk saw last */
  bool gone;
} Search;

static _Unwind_Reason_Code find_frame(struct _Unwind_Context *context, void *data) {
  Search *s = data;
  /* The unwinder gives each frame's own stack pointer. The one recorded lies a saved frame pointer
   * and a return address below that of the frame looked for, or higher if it has grown since. */
  if (_Unwind_GetCFA(context) > s->sp + 16) {
    s->gone = s->previous != s->function;
    return _URC_END_OF_STACK;
  }
  s->previous = _Unwind_GetRegionStart(context);
  return _URC_NO_REASON;
}

/* An exception or a longjmp that lands in code which is not instrumented ends no frames. Ends
 * them now, and reports whether there were any. */
static bool end_vanished_frames(Thread *t) {
  u64 before = hot.variables;
  Variable *f = top_frame(t);
  for (int depth = 0; f && depth < STACK_DEPTH; depth++) {
    Search s = {f->address, (u64)_Unwind_FindEnclosingFunction((void *)f->pc)};
    if (s.function)
      _Unwind_Backtrace(find_frame, &s);
    if (s.gone)
      end_variables(t, f - t->variables);
    f = f > t->variables && f[-1].frame ? &t->variables[f[-1].frame - 1] : 0;
  }
  return hot.variables != before;
}

typedef struct {
  u64 pc, offset;
  const char *path;
} Module;

static int find_module(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  Module *m = data;
  for (const ElfW(Phdr) *h = info->dlpi_phdr; h < info->dlpi_phdr + info->dlpi_phnum; h++)
    if (h->p_type == PT_LOAD && m->pc - info->dlpi_addr - h->p_vaddr < h->p_memsz) {
      m->offset = m->pc - info->dlpi_addr;
      m->path = info->dlpi_name;
      return 1;
    }
  return 0;
}

/* Runs the first symboliser that there is on the addresses of one module. For each it prints the
 * address, then two lines for each function, innermost first. */
static void symbolize(const Module *modules, int count, char *text, u64 size) {
  static const char *const tools[] = {RSAN_SYMBOLIZER, "llvm-addr2line", "addr2line"};
  char offsets[STACK_DEPTH][24];
  const char *argv[STACK_DEPTH + 7] = {0, "-a", "-C", "-f", "-i", "-e", modules->path};
  for (int i = 0; i < count; i++) {
    snprintf(offsets[i], sizeof *offsets, "0x%lx", modules[i].offset);
    argv[7 + i] = offsets[i];
  }
  int ends[2];
  *text = 0;
  if (!options.symbolize || pipe2(ends, O_CLOEXEC))
    return;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  for (u64 i = 0; !child && i < sizeof tools / sizeof *tools; i++)
    if (posix_spawnp(&child, argv[0] = tools[i], &actions, 0, (char **)argv, environ))
      child = 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  u64 length = 0;
  for (ssize_t n; (n = read(ends[0], text + length, size - 1 - length)) > 0 || (n < 0 && errno == EINTR);)
    length += MAX(n, 0);
  text[length] = 0;
  close(ends[0]);
  if (child)
    waitpid(child, 0, 0);
}

/* Prints the stack of the access at a site. Its own place is the site's: the check of a loop
 * stands after the loop, and the program may have no line tables. */
static void print_stack(const Site *site) {
  static char program[PATH_MAX], text[1 << 16];
  Stack stack = {0};
  Module modules[STACK_DEPTH];
  _Unwind_Backtrace(collect_frame, &stack);
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
    strcpy(program, "?");
  for (int i = 0; i < stack.count; i++) {
    modules[i] = (Module){stack.pcs[i], stack.pcs[i], "?"};
    dl_iterate_phdr(find_module, &modules[i]);
    if (!*modules[i].path)
      modules[i].path = program;
  }
  int number = 0;
  char *rest = 0;
  for (int i = 0; i < stack.count; i++) {
    Module *m = &modules[i];
    if (!i || m->path != m[-1].path) {
      int run = 1;
      while (i + run < stack.count && m[run].path == m->path)
        run++;
      symbolize(m, run, rest = text, sizeof text);
    }
    strsep(&rest, "\n");
    int depth = 0;
    for (; rest && *rest && strncmp(rest, "0x", 2); depth++) {
      char *function = strsep(&rest, "\n"), *place = rest ? strsep(&rest, "\n") : "?";
      bool placed = *place != '?' && !strstr(place, ":?") && !strstr(place, ":0");
      char *remark = strstr(place, " (discriminator");
      if (remark)
        *remark = 0;
      if (!strncmp(function, "rsan.", 5)) /* the test around a call of the library, at -O0 */
        continue;
      if (!number) {
        say("    #%d 0x%lx in %s %s:%u:%u\n", number++, m->pc, site->function, site->file, site->line, site->column);
        if (placed || strstr(function, site->function))
          continue;
      }
      say("    #%d 0x%lx", number++, m->pc);
      if (*function != '?')
        say(" in %s", function);
      if (placed)
        say(" %s\n", place);
      else
        say(" (%s+0x%lx)\n", m->path, m->offset);
    }
    if (!depth)
      say("    #%d 0x%lx (%s+0x%lx)\n", number++, m->pc, m->path, m->offset);
  }
}
