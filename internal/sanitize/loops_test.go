package sanitize_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
)

var loopSeed = flag.Uint64("loop-seed", 0, "added to the seed of TestLoops")

// loopPrologue lets each random loop nest say by itself which bytes it touches.
// With -DMODEL an access only notes its bytes, and each nest prints a verdict.
const loopPrologue = `
#include <stdio.h>
#include <string.h>
static _Alignas(16) char memory[1 << 16];
static unsigned char index_[256];
#ifdef MODEL
static char seen[2][sizeof memory], inner[2][sizeof memory], broken;
static void note(char table[2][sizeof memory], int based, char *at, int size, int how) {
  for (long i = at - memory; size--; i++) {
    broken |= table[!based][i] && (table[!based][i] | how) & 2;
    table[based][i] |= how;
  }
}
#define TOUCH(how, based, local, x) (note(seen, based, (char *)&(x), sizeof(x), how), \
  local < 0 ? (void)0 : note(inner, local, (char *)&(x), sizeof(x), how))
#define READ(based, local, x) TOUCH(1, based, local, x);
#define WRITE(based, local, x) TOUCH(2, based, local, x);
#define BLOCK memset(inner, 0, sizeof inner);
#define RUN(f, a, b, n) memset(seen, broken = 0, sizeof seen); f(a, b, n); if (broken) puts(#f);
#else
#define READ(based, local, x) sum += (x);
#define WRITE(based, local, x) (x) = sum;
#define BLOCK
#define RUN(f, a, b, n) f(a, b, n);
#endif
`

// A nest writes one random function.
type nest struct {
	*rand.Rand
	strings.Builder
	counters []string
	local    int // -1 outside the block of r; else 1 if r is based on p, or 0
}

func (n *nest) pick(choices ...string) string { return choices[n.IntN(len(choices))] }

func (n *nest) index() string {
	index := fmt.Sprint(n.IntN(40) - 20)
	for _, i := range n.counters {
		index += n.pick("", " + "+i, " + "+i, " - "+i, " + 2*"+i, " + "+i+"*n", " + ("+i+"<<3)", " + 5*"+i)
	}
	if i := n.pick(n.counters...); n.IntN(6) == 0 {
		index += n.pick(" + index_["+i+"&255]", " + "+i+"/2", " + "+i+"*"+n.counters[0], " + (unsigned char)("+i+"+253)")
	}
	return index
}

func (n *nest) access() {
	pointer, based, local := "q", 0, min(n.local, 0)
	switch choice := n.IntN(5); {
	case choice < 2 && n.local >= 0:
		pointer, based, local = "r", n.local, 1
	case choice%2 == 0:
		pointer, based = n.pick("p", "p", "cursor"), 1
	}
	condition := n.pick("", "", "", "", "if ("+n.pick(n.counters...)+" & 1) ")
	fmt.Fprintf(n, "%s%s(%d, %d, %s[(int)(%s)])\n", condition, n.pick("READ", "READ", "WRITE"), based, local, pointer, n.index())
}

func (n *nest) loop() {
	i, from := fmt.Sprint("i", len(n.counters)), "0"
	if len(n.counters) > 0 {
		from = n.pick("0", "0", "0", n.counters[0], "2*"+n.counters[0])
	}
	bound := n.pick("n", "3", "2", "0", "n - 1", from+" + 3", from+" + n")
	fmt.Fprintf(n, n.pick(
		"for (int %[1]s = %[2]s; %[1]s < (int)(%[3]s); %[1]s++) {\n",
		"for (long %[1]s = %[2]s; %[1]s < (int)(%[3]s); %[1]s += 2) {\n",
		"for (int %[1]s = %[3]s; %[1]s > (int)(%[2]s); %[1]s--) {\n",
		"for (unsigned %[1]s = 0; %[1]s < 4; %[1]s = 1 + %[1]s) {\n",
	), i, from, bound)
	n.counters = append(n.counters, i)
	outer := n.local
	for range 1 + n.IntN(3) {
		switch choice := n.IntN(12); {
		case choice < 3 && len(n.counters) < 4:
			n.loop()
		case choice == 3:
			fmt.Fprintf(n, "if (%s == %d) %s;\n", n.pick(n.counters...), n.IntN(4), n.pick("break", "continue", "return sum"))
		case choice == 4:
			n.WriteString("cursor++;\n")
		case choice < 7 && n.local < 0:
			n.local = n.IntN(2)
			fmt.Fprintf(n, "BLOCK T *restrict r = (T *)%s + (int)(%s);\n", []string{"q", "p"}[n.local], n.index())
		}
		n.access()
	}
	n.counters, n.local = n.counters[:len(n.counters)-1], outer
	n.WriteString("}\n")
}

// TestLoops checks that however a loop's accesses are batched, just the nests that break a promise are reported.
func TestLoops(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		const count = 120
		n := &nest{Rand: rand.New(rand.NewPCG(*loopSeed, uint64(c.Major))), local: -1}
		n.WriteString(loopPrologue)
		calls := ""
		for f := range count {
			types := []string{"char", "short", "int", "int", "long"}
			fmt.Fprintf(n, "#undef T\n#define T %s\nint f%d_(void *a, void *b, int n) {\nT *restrict p = a, *cursor = p; %s *q = b; unsigned sum = 0;\n",
				n.pick(types...), f, n.pick(types...))
			for range 1 + n.IntN(2) {
				n.loop()
			}
			n.WriteString("return sum;\n}\n")
			calls += fmt.Sprintf("RUN(f%d_, memory + 32768, memory + 32768 + %d, %d)\n", f, 8*(n.IntN(9)-4), 1+n.IntN(7))
		}
		fmt.Fprintf(n, "int main(void) {\nfor (int i = 0; i < 256; i++) index_[i] = i * 7 %% 11;\n%s}\n", calls)

		dir := t.TempDir()
		write(t, dir, map[string]string{"loops.c": n.String()})
		build(t, c, dir, "-O0", "-DMODEL", "loops.c")
		broken := run(t, dir, "").Stdout
		if lines := strings.Count(broken, "\n"); lines < count/10 || lines > count*9/10 {
			t.Fatalf("%d of %d nests break a promise, which tests too little", lines, count)
		}
		build(t, c, dir, "-O0", "-fsanitize=restrict", "loops.c")
		out := run(t, dir, "halt_on_error=0:symbolize=0")
		for f := range count {
			name := fmt.Sprint("f", f, "_")
			if want := strings.Contains(broken, name); strings.Contains(out.Stderr, name) != want {
				_, text, _ := strings.Cut(n.String(), "int "+name)
				text, _, _ = strings.Cut(text, "#undef")
				t.Errorf("%s: broken is %v, but the sanitizer (%s) disagrees\n%s", name, want, out.Failure, text)
			}
		}
	})
}
