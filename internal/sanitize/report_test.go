package sanitize_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/harness"
)

const twoBugs = `#include <stdio.h>
void first(int *restrict p, int *q) {
  *p = 1;
  *q = 2;
}
void second(short *restrict r, short *q) {
  *q = *r;
}
int main(void) {
  int x = 0;
  for (int i = 0; i < 3; i++) {
    first(&x, &x);
    second((short *)&x, (short *)&x);
  }
  puts("finished");
}
`

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	if err := harness.WriteFiles(dir, files); err != nil {
		t.Fatal(err)
	}
}

func TestReports(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{
		"two bügs.c": twoBugs,
		"function":   "\ufeff# known\r\nfun:fir*\r\n",
		"pointer":    "pointer: r",
		"all files":  "src:*.c\n",
		"bad":        "\nrace:first\n",
	})
	build(t, clangtest.Newest(t), dir, "-g", "-fsanitize=restrict", "two bügs.c")

	t.Run("text", func(t *testing.T) {
		want := regexp.MustCompile(`^=+
==\d+==ERROR: RestrictSanitizer: restrict-violation on 4 bytes at \[0x\w+, 0x\w+\)
WRITE at two bügs.c:4:6 in first, not based on 'p'
    #0 0x\w+ in first two bügs.c:4:6
    #1 0x\w+ in main .*two bügs.c:12
(    #.*\n)*
Previous WRITE at two bügs.c:3:6 in first, based on 'p'
'p' is declared restrict at two bügs.c:2:26 in first

HINT: .*
SUMMARY: RestrictSanitizer: restrict-violation two bügs.c:4:6 in first
==\d+==ABORTING
$`)
		if out := run(t, dir, ""); !want.MatchString(out.Stderr) {
			t.Errorf("the report is\n%s", out.Stderr)
		}
	})

	for _, test := range []struct {
		options, failure string
		reports          int
		finishes         bool
		says             string
	}{
		{"", "exit status 1", 1, false, "in first"},
		{"exitcode=23", "exit status 23", 1, false, ""},
		{"halt_on_error=0", "exit status 1", 2, true, "2 reports"},
		{"halt_on_error=false, exitcode=0", "", 2, true, ""},
		{"suppressions=function", "exit status 1", 1, false, "in second"},
		{"suppressions=pointer:halt_on_error=0", "exit status 1", 1, true, "in first"},
		{"suppressions='all files'", "", 0, true, ""},
		{"suppressions=bad", "exit status 1", 0, false, "bad:2: expected fun:PATTERN"},
		{"suppressions=missing", "exit status 1", 0, false, "cannot read the suppressions file missing"},
		{"exitcode=256", "exit status 1", 0, false, "exitcode must be a number from 0 to 255"},
		{"halt=0", "exit status 1", 0, false, "unknown option 'halt'"},
		{"exitcode", "exit status 1", 0, false, "expected name=value at 'exitcode'"},
		{"log_path='open", "exit status 1", 0, false, "closing quote"},
		{"log_path=missing/log", "exit status 1", 1, false, "cannot write missing/log."},
	} {
		t.Run(test.options, func(t *testing.T) {
			out := run(t, dir, "symbolize=0:"+test.options)
			if out.Failure != test.failure || strings.Count(out.Stderr, "ERROR") != test.reports ||
				(out.Stdout == "finished\n") != test.finishes || !strings.Contains(out.Stderr, test.says) {
				t.Errorf("got %q, output %q and\n%s", out.Failure, out.Stdout, out.Stderr)
			}
		})
	}

	t.Run("log_path", func(t *testing.T) {
		out := run(t, dir, "log_path=log:symbolize=0")
		logs, _ := filepath.Glob(filepath.Join(dir, "log.*"))
		if out.Stderr != "" || len(logs) != 1 {
			t.Fatalf("wrote %v and %q", logs, out.Stderr)
		}
		if text, _ := os.ReadFile(logs[0]); !strings.Contains(string(text), "two bügs.c:3:6") {
			t.Errorf("the log is\n%s", text)
		}
	})
}

// A checked build must compute what the source says even where a promise is broken.
func TestExploitsNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{"a.c": `
__attribute__((noinline)) int f(int *restrict p, int *q) { *p = 1; *q = 0; return *p; }
int main(void) { int x, *volatile p = &x; return f(p, p); }`})
	build(t, clangtest.Newest(t), dir, "-O2", "-fsanitize=restrict", "a.c")
	if out := run(t, dir, "halt_on_error=0:exitcode=0:symbolize=0"); out.Failure != "" || !strings.Contains(out.Stderr, "ERROR") {
		t.Errorf("got %q and\n%s", out.Failure, out.Stderr)
	}
}

func TestMemoryDoesNotGrowWithBlocks(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{"a.c": `
#include <stdlib.h>
struct box { int *restrict p; };
volatile int sink;
__attribute__((noinline)) void block(struct box *b, int *restrict from, int n) {
  for (int i = 0; i < n; i++) sink = b->p[i] = from[i];
}
int main(int argc, char **argv) {
  int *restrict outer = calloc(4096, sizeof *outer);
  struct box *b = malloc(sizeof *b);
  for (long i = atol(argv[1]); i; i--) {
    b->p = outer + i % 1000;
    block(b, outer + 2000, i % 10 ? 1 : 40);
  }
}`})
	build(t, clangtest.Newest(t), dir, "-O2", "-fsanitize=restrict", "a.c")
	few, many := run(t, dir, "", "100000"), run(t, dir, "", "1000000")
	if few.Failure != "" || many.Failure != "" || many.PeakBytes > few.PeakBytes+1<<20 {
		t.Errorf("ten times the blocks take %d bytes, not %d\n%s%s", many.PeakBytes, few.PeakBytes, few.Stderr, many.Stderr)
	}
}

func TestRefusesOtherTargets(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{"a.c": "int x;"})
	err := harness.Product(binary, clangtest.Newest(t).Path).Compile(dir, false, "--target=i686-linux-gnu", "-fsanitize=restrict", "-c", "a.c")
	if err == nil || !strings.Contains(err.Error(), "needs a 64-bit Linux target") {
		t.Errorf("got %v", err)
	}
}
