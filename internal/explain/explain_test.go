package explain_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/explain"
	"fullrestrict/internal/filetest"
)

func run(t *testing.T, c *clang.Clang, file string, flags ...string) *explain.Report {
	t.Helper()
	// What LLVM makes of a loop depends on the target.
	args := append([]string{"--target=x86_64-linux-gnu", file}, flags...)
	report, err := explain.Run([]explain.Command{{File: file, Compiler: c.Path, Args: args}}, explain.Options{Stages: true})
	if err != nil || report.Failures != nil {
		t.Fatal(err, report)
	}
	return report
}

// TestFindings compares the text with the marks in the files of testdata.
func TestFindings(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		for _, file := range []string{"testdata/reasons.c", "testdata/views.cpp", "testdata/library.cpp"} {
			filetest.Diagnostics(t, file, run(t, c, file).Text(false, false))
		}
	})
}

// TestFlagsThatMustNotMatter covers the flags that hide places, types or LLVM's work.
func TestFlagsThatMustNotMatter(t *testing.T) {
	t.Parallel()
	c, file := clangtest.Newest(t), "testdata/views.cpp"
	cwd, _ := os.Getwd()
	want := string(run(t, c, file).Text(false, true))
	for _, flags := range []string{"-O0", "-g -gno-column-info -Werror -Weverything", "-flto=thin", "-gline-tables-only -Rpass=.* -ffile-prefix-map=" + cwd + "=/nowhere"} {
		if diff := cmp.Diff(want, string(run(t, c, file, strings.Fields(flags)...).Text(false, true))); diff != "" {
			t.Errorf("with %s:\n%s", flags, diff)
		}
	}
}

// TestAdviceWorks follows each piece of advice on a declaration, and expects the restrict to be used.
func TestAdviceWorks(t *testing.T) {
	t.Parallel()
	for _, d := range run(t, clangtest.Newest(t), "testdata/mended.c").Declarations {
		if d.Status != explain.Used {
			t.Errorf("%s: %s is %s: %s", d.Place, d.Name, d.Status, d.Reason)
		}
	}
}

// TestTrialsHold follows the advice on loops that was tried with restrict locals that the source lacked.
func TestTrialsHold(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		freed := map[string]bool{}
		for _, l := range run(t, c, "testdata/mended.cpp").Loops {
			freed[l.Function] = freed[l.Function] || l.Ours.Vectorised > 0 && l.Ours.OverlapChecks == 0 && l.HeldBack == nil
		}
		want := map[string]bool{"bytes": true, "iterators": true, "nested": true, "Image::invert": true, "algorithms": true, "same": true}
		if diff := cmp.Diff(want, freed); diff != "" {
			t.Error(diff)
		}
	})
}

func TestMatrix(t *testing.T) {
	t.Parallel()
	text, err := run(t, clangtest.Newest(t), "testdata/reasons.c").JSON()
	var report explain.Report
	if err != nil || json.Unmarshal(text, &report) != nil {
		t.Fatal(err, string(text))
	}
	for _, cell := range []struct {
		function, x, y string
		want           explain.Relation
	}{
		{"invert", "m->out[]", "m->in[]", explain.Apart},
		{"invert", "m->size", "m->in[]", explain.ReadOnly},
		{"invert", "m->size", "m->size", explain.Same},
		{"parameters", "to[]", "from[]", explain.Apart},
		{"same", "a->data[]", "b->data[]", explain.MayAlias},
		{"repeats", "*one", "b[]", explain.MayAlias},
		{"typed", "*x", "*b", explain.Different},
		{"clear", "b->bytes[]", "b->size", explain.MayAlias},
	} {
		f := report.Functions[slices.IndexFunc(report.Functions, func(f *explain.Function) bool { return f.Name == cell.function })]
		i, j := slices.Index(f.Objects, cell.x), slices.Index(f.Objects, cell.y)
		if i < 0 || j < 0 || f.Matrix[i][j].Relation != cell.want || f.Matrix[j][i] != f.Matrix[i][j] {
			t.Errorf("want %v, have %v", cell, f)
		}
	}
}

// awkward writes a source whose name and text would be markup, a link or an escape sequence if they were not kept as text.
func awkward(t *testing.T) string {
	path := filepath.Join(t.TempDir(), `é <img src=x> "a": #1.c`)
	text := "\uFEFF/* é */ void f(char *a, char *b, int *n) { char *restrict p = a; // </code><script>document.title = 'ran'</script>\x1b[2J\r\n" +
		"  for (int i = 0; i < *n; i++) p[i] += b[i];\r\n}\r\n"
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	text := string(run(t, clangtest.Newest(t), awkward(t)).Text(false, false))
	if strings.ContainsAny(text, "\x1b\r\uFEFF") || !strings.Contains(text, "<U+001B>") || !strings.Contains(text, "vectorised") {
		t.Errorf("%q", text)
	}
	lines := strings.Split(text, "\n")
	if caret := strings.Index(lines[2], "^"); []rune(lines[1])[caret] != 'p' {
		t.Errorf("the caret is not under p:\n%s", text)
	}
}

func TestSARIF(t *testing.T) {
	t.Parallel()
	path := awkward(t)
	text, err := run(t, clangtest.Newest(t), path).SARIF("1.0", false)
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine, StartColumn int }
					}
				}
			}
		}
	}
	if err != nil || json.Unmarshal(text, &log) != nil || log.Version != "2.1.0" || len(log.Runs) != 1 {
		t.Fatal(err, string(text))
	}
	var have []string
	for _, r := range log.Runs[0].Results {
		at := r.Locations[0].PhysicalLocation
		have = append(have, fmt.Sprint(r.RuleID, " ", r.Level, " ", filepath.Base(at.ArtifactLocation.URI), at.Region))
		if !slices.Contains(log.Runs[0].Tool.Driver.Rules, struct{ ID string }{r.RuleID}) || !regexp.MustCompile(`^file:///`).MatchString(at.ArtifactLocation.URI) {
			t.Errorf("%+v has no rule, or no absolute URI", r)
		}
	}
	const name = "%C3%A9%20%3Cimg%20src=x%3E%20%22a%22:%20%231.c"
	if diff := cmp.Diff([]string{"restrict-used note " + name + "{1 59}", "loop-improved note " + name + "{2 3}"}, have); diff != "" {
		t.Error(diff)
	}
}

// TestCommands runs the scripts in testdata/script.
func TestCommands(t *testing.T) {
	t.Parallel()
	bin, c := t.TempDir(), clangtest.Newest(t)
	if _, err := clangtest.Build(bin); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("FULLRESTRICT_CLANG", c.Path)
			env.Setenv("FULLRESTRICT_STRICT", "1")
			return nil
		},
	})
}
