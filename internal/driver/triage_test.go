package driver

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/compile"
	"fullrestrict/internal/scan"
)

var callers = flag.Int("callers", 300, "how many random programs the scan is checked on")

const callersPrelude = `#define EVER while (more())
#define ID(s) s
#define TWICE(s) for (int t = 0; t < 2; t++) s
#define SAFE(s) do { s } while (0)
#define OTHERWISE else
int more(void);
static void helper(int *__restrict a, int *__restrict b) { *a += *b; *b += 1; }
void f0(int *x), f1(int *x), f2(int *x);
`

// statement returns a random statement that may call helper or one of f0 to f2.
func statement(r *rand.Rand, depth int) string {
	simple := []string{"helper(x, x + 1);", "(void)helper(x, x + 1);", "*x = (helper(x, x + 1), more());", "more();", "more();", ";", "f0(x);", "f1(x);"}
	compound := []string{"{ @ @ }", "{ @ @ }", "if (more()) @", "if (more()) { @ } else @", "if (more()) { @ } OTHERWISE @", "switch (more()) { case 1: @ }",
		"while (more()) @", "for (; more();) @", "do @ while (more());", "EVER @", "ID(EVER) @", "{ TWICE({ more(); }) @ }", "SAFE(helper(x, x + 1););", "({ @ });",
		"while (helper(x, x + 1), more()) @", "{ L#: @ if (more()) goto L#; }", "\n#ifndef NEVER\nwhile (more())\n#else\nmore();\n#endif\n@"}
	if depth == 0 || r.IntN(3) == 0 {
		return simple[r.IntN(len(simple))]
	}
	text := strings.ReplaceAll(compound[r.IntN(len(compound))], "L#", fmt.Sprint("L", r.Uint32()))
	parts := strings.Split(text, "@")
	for i := range parts[1:] {
		parts[i] += statement(r, depth-1)
	}
	return strings.Join(parts, "")
}

// The pipeline must find nothing to change in a file that the scan clears.
func TestScanAgreesWithThePipeline(t *testing.T) {
	t.Parallel()
	c := clangtest.Newest(t)
	s := newSandbox(t, c)
	cleared := 0
	for seed := range *callers {
		r, text := rand.New(rand.NewPCG(uint64(seed), 0)), callersPrelude
		for i := range 1 + r.IntN(3) {
			text += fmt.Sprintf("void f%d(int *x) { %s %s }\n", i, statement(r, 3), statement(r, 2))
		}
		if scan.File(scan.Request{Source: "a.c", Text: []byte(text), Isolated: true}).Matters {
			continue
		}
		cleared++
		s.write("a.c", text)
		u, err := Open(c, false, "", []string{"-O2", filepath.Join(s.dir, "a.c")})
		if err != nil {
			t.Fatal(err)
		}
		ir, err := u.Front()
		if u.Close(); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if _, changed, err := compile.Transform("a.c", ir, u.Options()); changed || err != nil {
			t.Errorf("changed: %v, error: %v, in\n%s", changed, err, text)
		}
	}
	if cleared < *callers/20 {
		t.Errorf("the scan cleared only %d programs", cleared)
	}
}
