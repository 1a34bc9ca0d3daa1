package pass_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/ir"
	"fullrestrict/pass"
)

// A barrier in an innermost loop rules out vectors, and would make a program slower than under clang.
func TestNoBarrierReachesAnInnermostLoop(t *testing.T) {
	const callees = `
static void local(float *to, float *from, int n) { float *restrict p = to; for (int i = 0; i < n; i++) p[i] = from[i] + 1; }
static void param(float *restrict to, float *restrict from, int n) { for (int i = 0; i < n; i++) to[i] = from[i] + 1; }
static void wrapper(float *to, float *from, int n) { param(to, from, n); }
void other(float *a, float *b, int n) { for (int i = 0; i < n; i++) { local(a, b, n); param(a, b, n); wrapper(a, b, n); } }
`
	for _, call := range []string{"local(a + i, b + i, 1)", "param(a + i, b + i, 1)", "param(a + 2 * i, b + 2 * i, 2)", "wrapper(a + i, b + i, 1)"} {
		source := filepath.Join(t.TempDir(), "loop.c")
		text := callees + "void f(float *a, float *b, int n) { for (int i = 0; i < n; i++) " + call + "; }\n"
		if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		m, err := ir.ParseString(source, frontEnd(t, clangtest.Newest(t), source))
		if err == nil {
			_, err = pass.Run(m, []string{pass.Default}, pass.Options{Verify: true})
		}
		if err != nil {
			t.Fatal(err)
		}
		f := m.Func("f").String()
		for _, unwanted := range []string{"asm sideeffect", "@local(", "@param(", "@wrapper("} {
			if strings.Contains(f, unwanted) {
				t.Errorf("%s leaves %s in\n%s", call, unwanted, f)
			}
		}
	}
}
