package opt_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/corpus"
	"fullrestrict/internal/harness"
	"fullrestrict/internal/opt"
	"fullrestrict/ir"
)

var programs = flag.Bool("programs", false, "round-trip the real programs and rustc's output too; this downloads sources and takes many minutes")

var levels = []string{"-O0 -g", "-O2 -g -Xclang -disable-llvm-passes", "-O3"}

// run returns the output of a command that must succeed.
func run(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	out, err := harness.Command{Args: args, Stdin: stdin}.Succeed()
	if err != nil {
		t.Fatal(err)
	}
	return out.Stdout
}

func tool(t *testing.T, c *clang.Clang, name string) string {
	t.Helper()
	path, err := c.Tool(name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// emit returns clang's IR for the given flags and file.
func emit(t *testing.T, c *clang.Clang, flags string, more ...string) string {
	t.Helper()
	return run(t, "", slices.Concat([]string{c.Path, "-w", "-S", "-emit-llvm"}, more, strings.Fields(flags), []string{"-o", "-"})...)
}

// roundTrip checks that LLVM cannot tell a module from our print of it.
func roundTrip(t *testing.T, c *clang.Clang, name, text string) {
	t.Helper()
	m, err := ir.ParseString(name, text)
	if err != nil {
		t.Fatal(err)
	}
	printed, err := opt.Check(m)
	if err != nil {
		t.Fatal(err)
	}
	normal := func(text string) string {
		return run(t, run(t, text, tool(t, c, "llvm-as"), "-o", "-"), tool(t, c, "llvm-dis"))
	}
	if want, got := normal(text), normal(string(printed)); got != want {
		t.Errorf("%s changed (-before +after):\n%s", name, harness.Excerpt(cmp.Diff(want, got)))
	}
}

func TestRoundTrip(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		for _, level := range levels {
			roundTrip(t, c, "features.c "+level, emit(t, c, level, "testdata/features.c"))
			roundTrip(t, c, "coroutines.cpp "+level, emit(t, c, level, "-std=c++20", "testdata/coroutines.cpp"))
		}
		for _, target := range []string{"aarch64-linux-gnu", "riscv64-linux-gnu", "wasm32", "i686-linux-gnu", "x86_64-windows-msvc"} {
			for _, level := range levels[1:] {
				roundTrip(t, c, "features.c "+target, emit(t, c, level, "--target="+target, "testdata/features.c"))
			}
			roundTrip(t, c, "coroutines.cpp "+target, emit(t, c, "-O1 -g", "--target="+target, "-std=c++20", "testdata/coroutines.cpp"))
		}
	})
}

func TestRoundTripOfPrograms(t *testing.T) {
	if !*programs {
		t.Log("run with -programs, or make roundtrip")
		return
	}
	t.Run("rustc", func(t *testing.T) {
		for _, flags := range []string{"-g", "-O", "-O -g"} {
			rustc := slices.Concat([]string{"rustc", "--emit=llvm-ir", "-o", "-", "testdata/words.rs"}, strings.Fields(flags))
			roundTrip(t, clangtest.Newest(t), "words.rs "+flags, run(t, "", rustc...))
		}
	})
	for _, recipe := range corpus.Recipes {
		t.Run(recipe.Name, func(t *testing.T) {
			commands, files, bytes := compileCommands(t, recipe), 0, 0
			for _, c := range clangtest.All(t) {
				for _, level := range levels {
					for _, args := range commands {
						text := emit(t, c, level, args...)
						roundTrip(t, c, fmt.Sprint(args[len(args)-1], " ", c.Major, " ", level), text)
						files, bytes = files+1, bytes+len(text)
					}
				}
			}
			t.Logf("%d modules, %d MB", files, bytes>>20)
		})
	}
}

// compileCommands builds a program, and returns what each of its files needs to be compiled again.
func compileCommands(t *testing.T, recipe corpus.Recipe) (commands [][]string) {
	log := t.TempDir()
	recipe.Prepare = ""
	if _, err := recipe.Build(harness.Stock(harness.Newest), "-O0 -gen-cdb-fragment-path "+log, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	fragments, _ := filepath.Glob(filepath.Join(log, "*.json"))
	seen := map[string]bool{}
	for _, fragment := range fragments {
		var entry struct {
			Directory, File string
			Arguments       []string
		}
		data, err := os.ReadFile(fragment)
		if err == nil {
			err = json.Unmarshal([]byte(strings.TrimRight(string(data), ",\n")), &entry)
		}
		if err != nil {
			t.Fatal(err)
		}
		if source, _ := recipe.Source(); !strings.HasPrefix(entry.File, source) || seen[entry.File] {
			continue // a probe of the configure step
		}
		seen[entry.File] = true
		args := []string{"-working-directory", entry.Directory}
		for i, arg := range entry.Arguments {
			switch {
			case arg == "-I" || arg == "-D":
				args = append(args, arg, entry.Arguments[i+1])
			case strings.HasPrefix(arg, "-I"), strings.HasPrefix(arg, "-D"), strings.HasPrefix(arg, "-m"), strings.HasPrefix(arg, "-std="):
				args = append(args, arg)
			}
		}
		commands = append(commands, append(args, entry.File))
	}
	if len(commands) == 0 {
		t.Fatal("the build compiled nothing")
	}
	return commands
}
