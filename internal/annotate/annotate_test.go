package annotate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fullrestrict/internal/annotate"
	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/harness"
	"fullrestrict/ir"
)

func annotated(t *testing.T, c *clang.Clang, source string, flags ...string) *ir.Module {
	t.Helper()
	common := strings.Fields("-g -fstandalone-debug -w -Xclang -disable-llvm-passes -S -emit-llvm -o -")
	out, err := harness.Command{Args: slices.Concat([]string{c.Path, source}, common, flags)}.Succeed()
	if err != nil {
		t.Fatal(err)
	}
	m, err := ir.ParseString(source, out.Stdout)
	if err != nil {
		t.Fatal(err)
	}
	_, err = annotate.Module(m, annotate.Options{Entries: true})
	if err == nil {
		err = m.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// marks returns what follows a marker on each line of a file that has it.
func marks(t *testing.T, source, marker string) map[int]string {
	t.Helper()
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	want := map[int]string{}
	for i, line := range strings.Split(string(text), "\n") {
		if _, mark, found := strings.Cut(line, marker); found {
			want[i+1] = strings.TrimSpace(mark)
		}
	}
	return want
}

func TestEveryPlaceThatRestrictCanStand(t *testing.T) {
	for _, c := range clangtest.All(t) {
		for _, name := range []string{"places.c", "places.cpp"} {
			source := filepath.Join("testdata", name)
			m := annotated(t, c, source, "-O2")
			got := map[int]string{}
			for _, f := range m.Funcs {
				for v := range f.Instrs() {
					read := "copy"
					if v.IsRestrict() {
						read = readName(v)
					} else if v.Intrinsic() != ir.CopyGuard {
						continue
					}
					if v.Decl() == nil {
						read += "?"
					}
					line := v.Loc().Location().Line
					got[line] = strings.TrimSpace(got[line] + " " + read)
				}
			}
			if diff := cmp.Diff(marks(t, source, "// reads:"), got); diff != "" {
				t.Errorf("%s, %s, by line (-want +got):\n%s", c.Path, name, diff)
			}
		}
	}
}

// readName returns the name of the variable or member that an intrinsic reads, or else of the variable that points to it.
func readName(v *ir.Value) string {
	if entry := v.Meta.Get(ir.MetaVariable); entry != nil {
		return entry.Get("name").Str()
	}
	for v.Op != ir.OpAlloca {
		v = v.Args[0]
	}
	for instr := range v.Block.Func.Instrs() {
		if instr.Op == ir.OpDebug && instr.Args[0] == v {
			return instr.Args[1].Node.Get("name").Str()
		}
	}
	return ""
}

// At -O0 there are no lifetime markers, and only the debug scopes bound a block.
func TestScopesInForce(t *testing.T) {
	source := filepath.Join("testdata", "blocks.c")
	for _, c := range clangtest.All(t) {
		for _, level := range []string{"-O0", "-O2"} {
			m := annotated(t, c, source, level)
			got := map[int]string{}
			for _, f := range m.Funcs {
				for v := range f.Instrs() {
					if callee := v.CalledFunc(); callee == nil || callee.Name != "here" {
						continue
					}
					var names []string
					for _, scope := range v.Scopes() {
						names = append(names, strings.TrimPrefix(scope.ScopeName(), f.Name+": "))
					}
					got[v.Loc().Location().Line] = strings.Join(names, " ")
				}
			}
			if diff := cmp.Diff(marks(t, source, "// in force:"), got); diff != "" {
				t.Errorf("%s %s, by line (-want +got):\n%s", c.Path, level, diff)
			}
		}
	}
}
