/* RSAN_OPTIONS, the suppressions file, and where reports go. */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
  bool halt_on_error, symbolize;
  int exitcode;
  char log_path[PATH_MAX];
  /* The suppressions, each a kind and a pattern, with a NUL after both. */
  char *rules, *rules_end;
} options = {.halt_on_error = true, .symbolize = true, .exitcode = 1};

static int output = STDERR_FILENO;

/* A report goes out in one piece, so that those of parallel processes do not mingle. */
static char unwritten[1 << 16];
static u64 unwritten_length;

static void flush(void) {
  for (ssize_t done = 0, n; done < (ssize_t)unwritten_length; done += MAX(n, 0))
    if ((n = write(output, unwritten + done, unwritten_length - done)) < 0 && errno != EINTR)
      break;
  unwritten_length = 0;
}

__attribute__((noreturn)) static void quit(int status) {
  flush();
  _exit(status);
}

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (unwritten_length > sizeof unwritten / 2)
    flush();
  u64 room = sizeof unwritten - unwritten_length, n = vsnprintf(unwritten + unwritten_length, room, format, arguments);
  unwritten_length += MIN(n, room - 1);
  va_end(arguments);
}

#define REFUSE(format, ...) (say("==%d==RestrictSanitizer: " format "\n", getpid(), __VA_ARGS__), quit(1))

static void fatal(const char *message) { REFUSE("%s", message); }

static char *trim(char *s) {
  s += strspn(s, " \t");
  for (char *end = s + strlen(s); end > s && strchr(" \t\r", end[-1]);)
    *--end = 0;
  return s;
}

static void read_suppressions(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (file < 0 || fstat(file, &status))
    REFUSE("cannot read the suppressions file %s: %s", path, strerror(errno));
  char *text = map(status.st_size + 1);
  if (read(file, text, status.st_size) != status.st_size)
    REFUSE("cannot read the suppressions file %s: %s", path, strerror(errno));
  close(file);
  options.rules = options.rules_end = map(status.st_size + 2);
  if (!strncmp(text, "\xef\xbb\xbf", 3))
    text += 3;
  for (int number = 1; text; number++) {
    char *pattern = trim(strsep(&text, "\n"));
    if (!*pattern || *pattern == '#')
      continue;
    char *kind = trim(strsep(&pattern, ":"));
    if (!pattern || !*(pattern = trim(pattern)) || (strcmp(kind, "fun") && strcmp(kind, "src") && strcmp(kind, "pointer")))
      REFUSE("%s:%d: expected fun:PATTERN, src:PATTERN or pointer:PATTERN", path, number);
    options.rules_end = stpcpy(stpcpy(options.rules_end, kind) + 1, pattern) + 1;
  }
}

static bool suppressed(const char *kind, const char *name) {
  for (const char *rule = options.rules; name && rule < options.rules_end;) {
    const char *pattern = rule + strlen(rule) + 1;
    if (!strcmp(rule, kind) && !fnmatch(pattern, name, 0))
      return true;
    rule = pattern + strlen(pattern) + 1;
  }
  return false;
}

static int number_option(const char *name, const char *value, int most) {
  if (most == 1 && (!strcmp(value, "true") || !strcmp(value, "false")))
    return *value == 't';
  char *end;
  long n = strtol(value, &end, 10);
  if (!*value || *end || n < 0 || n > most)
    REFUSE("RSAN_OPTIONS: %s must be a number from 0 to %d, not '%s'", name, most, value);
  return n;
}

static void set_option(const char *name, const char *value) {
  if (!strcmp(name, "halt_on_error"))
    options.halt_on_error = number_option(name, value, 1);
  else if (!strcmp(name, "symbolize"))
    options.symbolize = number_option(name, value, 1);
  else if (!strcmp(name, "exitcode"))
    options.exitcode = number_option(name, value, 255);
  else if (!strcmp(name, "log_path"))
    strcpy(options.log_path, value);
  else if (!strcmp(name, "suppressions"))
    read_suppressions(value);
  else
    REFUSE("RSAN_OPTIONS: unknown option '%s'; the options are halt_on_error, exitcode, log_path, "
           "suppressions and symbolize", name);
}

/* Options are name=value, apart by colons, commas or blanks. A value may stand in quotes. */
__attribute__((constructor(101))) static void read_options(void) {
  static const char separators[] = ":, \t\r\n";
  static bool done;
  const char *s = done ? 0 : getenv("RSAN_OPTIONS");
  done = true;
  while (s && *(s += strspn(s, separators))) {
    char name[64], value[PATH_MAX];
    int length = strcspn(s, "=:, \t\r\n");
    if (s[length] != '=')
      REFUSE("RSAN_OPTIONS: expected name=value at '%.*s'", length, s);
    snprintf(name, sizeof name, "%.*s", length, s);
    s += length + 1;
    char quote[2] = {*s == '"' || *s == '\'' ? *s++ : 0};
    length = strcspn(s, *quote ? quote : separators);
    if (length >= PATH_MAX || (*quote && !s[length]))
      REFUSE("RSAN_OPTIONS: the value of %s is too long or lacks its closing quote", name);
    snprintf(value, sizeof value, "%.*s", length, s);
    s += length + !!*quote;
    set_option(name, value);
  }
}

/* Points `output` at log_path.PID, which only a process with a report creates. */
static void open_log(void) {
  static pid_t opened;
  if (!*options.log_path || !strcmp(options.log_path, "stderr") || opened == getpid())
    return;
  opened = getpid();
  char path[PATH_MAX + 16];
  snprintf(path, sizeof path, "%s.%d", options.log_path, opened);
  output = strcmp(options.log_path, "stdout") ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : STDOUT_FILENO;
  if (output < 0) {
    output = STDERR_FILENO;
    say("==%d==RestrictSanitizer: cannot write %s: %s\n", opened, path, strerror(errno));
  }
}
