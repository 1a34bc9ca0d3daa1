package sanitize_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/harness"
)

var binary string

func TestMain(m *testing.M) {
	status := 1
	err := harness.Scratch(nil, func(dir string) (err error) {
		if binary, err = clangtest.Build(dir); err == nil {
			status = m.Run()
		}
		return err
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

func testdata(t *testing.T, path string) string {
	path, err := filepath.Abs(filepath.Join("testdata", path))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// build runs fullrestrict in dir, as a C++ compiler if an argument is a C++ file.
func build(t *testing.T, c *clang.Clang, dir string, args ...string) {
	t.Helper()
	cxx := slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(arg, ".cpp") })
	if err := harness.Product(binary, c.Path).Compile(dir, cxx, append(args, "-w", "-I"+testdata(t, ""))...); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, dir, options string, args ...string) harness.Outcome {
	t.Helper()
	out, err := harness.Command{
		Dir: dir, Args: append([]string{filepath.Join(dir, "a.out")}, args...), Env: []string{"RSAN_OPTIONS=" + options, "ASAN_OPTIONS=detect_leaks=0"}, Limit: time.Minute,
	}.Run()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

var (
	conflictMark = regexp.MustCompile(`(?://|;) conflict ([\w-]+)`)
	accessLine   = regexp.MustCompile(`(?m)^(?:(?:Previous )?(?:READ|WRITE|FREE|LIFETIME).* at|The object has been dead since) (?:.*/)?(\S+:\d+):\d+ in `)
)

func pair(places ...string) string {
	return strings.Join(slices.Sorted(slices.Values(places)), " and ")
}

// expectConflicts runs a program, which must report each pair of lines that its sources mark and no other.
func expectConflicts(t *testing.T, dir string, sources ...string) {
	t.Helper()
	marked := map[string][]string{}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(text), "\n") {
			for _, match := range conflictMark.FindAllStringSubmatch(line, -1) {
				marked[match[1]] = append(marked[match[1]], fmt.Sprint(filepath.Base(source), ":", i+1))
			}
		}
	}
	want, got := map[string]bool{}, map[string]bool{}
	for _, places := range marked {
		want[pair(places...)] = true
	}
	out := run(t, dir, "halt_on_error=0:symbolize=0")
	for matches := range slices.Chunk(accessLine.FindAllStringSubmatch(out.Stderr, -1), 2) {
		got[pair(matches[0][1], matches[1][1])] = true
	}
	if diff := cmp.Diff(want, got); diff != "" || out.Failure != "exit status 1" {
		t.Errorf("%s; conflicts (-marked +reported):\n%s\n%s", out.Failure, diff, harness.Excerpt(out.Stderr))
	}
}

// eachProgram checks the programs of a folder on every clang, which take the levels in turn.
func eachProgram(t *testing.T, folder string, flags []string, levels ...string) {
	sources, _ := filepath.Glob(testdata(t, folder+"/*"))
	if len(sources) == 0 {
		t.Fatal("no programs")
	}
	for i, c := range clangtest.All(t) {
		for j, source := range sources {
			level := levels[(i+j)%len(levels)]
			t.Run(fmt.Sprint(filepath.Base(source), "/clang-", c.Major, level), func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				build(t, c, dir, slices.Concat(flags, strings.Fields(level), []string{source})...)
				expectConflicts(t, dir, source)
			})
		}
	}
}

func TestRestrict(t *testing.T) {
	eachProgram(t, "restrict", []string{"-fsanitize=restrict", "-pthread"}, "-O0", "-O2", "-O0 -g", "-O3 -g -D_FORTIFY_SOURCE=2")
}

func TestAliasScopes(t *testing.T) {
	eachProgram(t, "scopes", []string{"-fsanitize=alias-scopes"}, "-O0", "-O2")
}

func TestLibraries(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		dir, main, checked := t.TempDir(), testdata(t, "outside/main.cpp"), testdata(t, "outside/checked.c")
		build(t, c, dir, "-O2", "-fPIC", "-shared", testdata(t, "outside/unchecked.cpp"), "-o", "unchecked.so")
		build(t, c, dir, "-O2", "-fPIC", "-shared", "-fsanitize=restrict", "-Wl,--no-undefined", checked, "-o", "checked.so")
		build(t, c, dir, "-O2", "-fsanitize=restrict", main, "./checked.so", "./unchecked.so")
		expectConflicts(t, dir, main, checked)
	})
}

func TestWaysToLink(t *testing.T) {
	source := testdata(t, "restrict/library.c")
	for _, flags := range []string{"-static", "-no-pie -Wl,--gc-sections", "-flto -fuse-ld=lld", "-fsanitize=address,undefined", "-save-temps -x c"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			build(t, clangtest.Newest(t), dir, append(strings.Fields("-O1 -fsanitize=restrict "+flags), source)...)
			expectConflicts(t, dir, source)
		})
	}
}

func TestOwnAllocator(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{
		"heap.c": `#include <string.h>
static _Alignas(16) char arena[1 << 22];
static size_t used;
void *malloc(size_t n) { memset(arena + used, 0x7e, 16); used += 16 + (n + 15) / 16 * 16; return arena + used - (n + 15) / 16 * 16; }
void *calloc(size_t n, size_t m) { return malloc(n * m); }
void *realloc(void *p, size_t n) { return p ? memmove(malloc(n), p, n) : malloc(n); }
void free(void *p) {}`,
		"main.c": `#include <stdlib.h>
int main(void) {
  int *q = malloc(8), *restrict p = q;
  *p = 1;  // conflict free
  free(q); // conflict free
}`})
	build(t, clangtest.Newest(t), dir, "-fsanitize=restrict", "heap.c", "main.c")
	expectConflicts(t, dir, filepath.Join(dir, "main.c"))
}
