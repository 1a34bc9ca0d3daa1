package debuginfo

import (
	"bytes"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
)

func run(t *testing.T, c *clang.Clang, stdin []byte, flags string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(c.Path, append(strings.Fields(flags), "-O2", "-S", "-o", "-")...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, &stderr)
	}
	return out
}

var (
	codeAndPlaces = regexp.MustCompile(`(?m)^\t([a-z]+|\.loc\t\d+ \d+ \d+|\.section\t\.debug\w+)`)
	dwarfTags     = regexp.MustCompile(`DW_TAG_\w+`)
)

// Reducing full debug info must give what clang gives when asked for less.
func TestReduceMatchesClang(t *testing.T) {
	const front = " -emit-llvm -Xclang -disable-llvm-passes testdata/sample.cpp"
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		for level, flag := range map[Level]string{None: "", Locations: "-Rpass=nothing",
			Directives: "-gline-directives-only", LineTables: "-gline-tables-only"} {
			full := run(t, c, nil, flag+" -Xclang -debug-info-kind=standalone"+front)
			reduced, own := Reduce(full, level), run(t, c, nil, flag+front)
			for _, node := range []string{"!DILocalVariable", "!DICompositeType", "!DIGlobalVariable", "!DILabel",
				"!DILocation", "!DICompileUnit", "Debug Info Version", "llvm.loop.unroll.count", ", !dbg !3\\00"} {
				if got, want := bytes.Contains(reduced, []byte(node)), bytes.Contains(own, []byte(node)); got != want {
					t.Errorf("%q: holds %s: %v, want %v", flag, node, got, want)
				}
			}
			got, want := run(t, c, reduced, flag+" -x ir -"), run(t, c, own, flag+" -x ir -")
			if level <= Locations && !bytes.Equal(got, want) {
				t.Errorf("%q: the assembly differs:\n%s\nwant\n%s", flag, got, want)
			}
			for _, pattern := range []*regexp.Regexp{codeAndPlaces, dwarfTags} {
				got, want := pattern.FindAllString(string(got), -1), pattern.FindAllString(string(want), -1)
				if !slices.Equal(slices.Compact(got), slices.Compact(want)) {
					t.Errorf("%q: got\n%q\nwant\n%q", flag, got, want)
				}
			}
		}
	})
}

func TestReduceToNone(t *testing.T) {
	const in = `define void @f() !dbg !1 {
  %p = call ptr @new(), !dbg !2, !heapallocsite !3, !tbaa !4
    #dbg_value(ptr %p, !3, !DIExpression(), !2)
  br label %l, !llvm.loop !5, !dbg !2
}
declare !dbg !1 ptr @new()
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit()
!1 = distinct !DISubprogram(unit: !0)
!2 = !DILocation(scope: !1)
!3 = !DIBasicType()
!4 = !{!"a, !2"}
!5 = distinct !{!5, !2, !DILocation(line: 1, scope: !1), !4}
`
	const want = `define void @f() {
  %p = call ptr @new(), !tbaa !4
  br label %l, !llvm.loop !5
}
declare ptr @new()

!4 = !{!"a, !2"}
!5 = distinct !{!5, !4}
`
	if got := Reduce([]byte(in), None); string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
