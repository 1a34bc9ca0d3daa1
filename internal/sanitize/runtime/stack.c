/* The machine's stack: printing it, and finding the frames that have left it unseen. */
#include <link.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unwind.h>

enum { STACK_DEPTH = 32 };

/* The program's frames, innermost first. */
typedef struct {
  struct {
    u64 pc, sp, function;
  } frames[STACK_DEPTH];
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
    s->frames[s->count++] = (__typeof__(*s->frames)){pc - 1, _Unwind_GetCFA(context), _Unwind_GetRegionStart(context)};
  return s->count < STACK_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* An exception or a longjmp that lands in code which is not instrumented ends no frames. Ends
 * those whose place on the stack another function has taken, and reports whether there were any. */
static bool end_vanished_frames(Thread *t, const Stack *s) {
  u64 before = hot.variables;
  int above = 0;
  for (Variable *f = top_frame(t); f; f = f > t->variables && f[-1].frame ? &t->variables[f[-1].frame - 1] : 0) {
    /* A frame's address lies two words below its stack pointer, which may have sunk since. */
    while (above < s->count && s->frames[above].sp <= f->address + 16)
      above++;
    if (above == s->count)
      break;
    u64 function = (u64)_Unwind_FindEnclosingFunction((void *)f->pc);
    if (function && (!above || s->frames[above - 1].function != function))
      end_variables(t, f - t->variables);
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

static Module module_of(u64 pc) {
  static char program[PATH_MAX];
  Module m = {pc, pc, "?"};
  dl_iterate_phdr(find_module, &m);
  if (!*m.path && (*program || readlink("/proc/self/exe", program, sizeof program - 1) > 0))
    m.path = program;
  return m;
}

/* Returns a socket to an addr2line for a module, or -1. It serves all of a process's reports. */
static int symbolizer_for(const char *path) {
  static const char *const tools[] = {RSAN_SYMBOLIZER, "llvm-addr2line", "addr2line"};
  static struct {
    const char *path;
    pid_t owner;
    int socket;
  } running[16], *next = running;
  for (__typeof__(next) r = running; r < next; r++)
    if (r->path == path && r->owner == getpid())
      return r->socket;
  int ends[2];
  if (!options.symbolize || next == running + 16 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return -1;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const char *argv[] = {0, "-a", "-C", "-f", "-i", "-e", path, 0};
  pid_t child;
  for (u64 i = 0; i < sizeof tools / sizeof *tools; i++)
    if (!posix_spawnp(&child, argv[0] = tools[i], &actions, 0, (char **)argv, environ))
      break;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  *next++ = (__typeof__(*next)){path, getpid(), ends[0]};
  return ends[0];
}

static int count_lines(const char *text) {
  int n = 0;
  for (; *text; text++)
    n += *text == '\n';
  return n;
}

/* Returns two lines, a name and a place, for each function at an address, innermost first. */
static const char *symbolize(Module m) {
  enum { ANSWERS = 1024 };
  static struct {
    u64 pc;
    char text[2040];
  } answers[ANSWERS];
  __typeof__(*answers) *a = &answers[mix(0, m.pc) >> 54];
  if (a->pc == m.pc)
    return a->text;
  a->pc = m.pc;
  *a->text = 0;

  /* Each answer starts with its address. That for an address outside the module marks the end. */
  static char text[1 << 16];
  int socket = symbolizer_for(m.path), length = snprintf(text, sizeof text, "0x%lx\n0xfffffffffff\n", m.offset);
  if (socket < 0 || send(socket, text, length, MSG_NOSIGNAL) < 0)
    return a->text;
  char *mark = 0;
  for (length = 0; !mark || count_lines(mark + 1) < 3; mark = strstr(text, "\n0x")) {
    ssize_t n = read(socket, text + length, sizeof text - 1 - length);
    if (n <= 0 && (!n || errno != EINTR)) {
      shutdown(socket, SHUT_RDWR);
      return a->text;
    }
    text[length += MAX(n, 0)] = 0;
  }
  mark[1] = 0;
  snprintf(a->text, sizeof a->text, "%s", strchr(text, '\n') + 1);
  return a->text;
}

/* Prints the stack of the access at a site, as far as main. Its own place is the site's: the check
 * of a loop stands after the loop, and the program may have no line tables. */
static void print_stack(const Stack *stack, const Site *site) {
  int number = 0;
  for (int i = 0; i < stack->count; i++) {
    Module m = module_of(stack->frames[i].pc);
    char text[2048], *rest = strcpy(text, symbolize(m)), *function = "";
    if (!*rest)
      say("    #%d 0x%lx (%s+0x%lx)\n", number++, m.pc, m.path, m.offset);
    while (rest && *rest) {
      function = strsep(&rest, "\n");
      char *place = rest ? strsep(&rest, "\n") : "?", *remark = strstr(place, " (discriminator");
      bool placed = *place != '?' && !strstr(place, ":?") && !strstr(place, ":0");
      if (remark)
        *remark = 0;
      if (!strncmp(function, "rsan.", 5)) /* the test around a call of the library, at -O0 */
        continue;
      if (!number) {
        say("    #%d 0x%lx in %s %s:%u:%u\n", number++, m.pc, site->function, site->file, site->line, site->column);
        if (placed || strstr(function, site->function))
          continue;
      }
      say("    #%d 0x%lx", number++, m.pc);
      if (*function != '?')
        say(" in %s", function);
      if (placed)
        say(" %s\n", place);
      else
        say(" (%s+0x%lx)\n", m.path, m.offset);
    }
    if (!strcmp(function, "main"))
      break;
  }
}
