package conflict_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/conflict"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/driver"
	"fullrestrict/internal/filetest"
	"fullrestrict/internal/litmus"
)

func find(t *testing.T, c *clang.Clang, path string, flags ...string) []diagnostic.Diagnostic {
	t.Helper()
	u, err := driver.Open(c, false, "", append(flags, path))
	if err != nil {
		t.Fatal(err)
	}
	defer u.Close()
	u.ForReports()
	text, err := u.Front()
	if err != nil {
		t.Fatal(err)
	}
	cwd, _ := os.Getwd()
	warnings, err := conflict.Find(path, string(text), cwd)
	if err != nil {
		t.Fatal(path, err)
	}
	return warnings
}

func TestWarnings(t *testing.T) {
	const path = "testdata/conflicts.c"
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		for _, level := range []string{"-O0", "-O2", "-Os"} {
			var out bytes.Buffer
			for _, w := range find(t, c, path, level) {
				diagnostic.Printer{Sources: &diagnostic.Sources{}}.Print(&out, w)
			}
			filetest.Diagnostics(t, path, out.Bytes())
		}
	})
}

// TestLitmus expects silence from every valid program, and of any other, warnings only about its marked lines.
func TestLitmus(t *testing.T) {
	const dir = "../../testdata/litmus"
	programs, err := litmus.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	clangs := clangtest.All(t)
	for i, p := range programs {
		t.Run(p.Name(), func(t *testing.T) {
			t.Parallel()
			flags := []string{"-I" + dir, []string{"-O0", "-O2", "-O1"}[i%3]}
			if filepath.Ext(p.Path) == ".cpp" {
				flags = append(flags, "-std=c++17")
			}
			for _, w := range find(t, clangs[i%len(clangs)], p.Path, flags...) {
				marked := func(n diagnostic.Note) bool {
					return strings.HasPrefix(n.Message, "it is") && slices.Contains(p.Conflicts, n.Place.Line)
				}
				if !slices.ContainsFunc(w.Notes, marked) {
					t.Errorf("%s: %s", w.Place, w.Message)
				}
			}
		})
	}
}
