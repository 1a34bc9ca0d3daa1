package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/harness"
)

// reading times parse, verify and print beside LLVM's opt, on three large modules.
func reading(b *Bench) error {
	c, err := clang.Named(b.Clang.C[0])
	if err != nil {
		return err
	}
	opt, err := c.Tool("opt")
	if err != nil {
		return err
	}
	if err := harness.WriteFiles(b.Scratch, map[string]string{"long.c": growths[1].source(12000)}); err != nil {
		return err
	}
	eigen := []string{"-std=c++17", "-I/usr/include/eigen3", filepath.Join(b.Root, "testdata", "programs", "heat.cpp")}
	rows := [][]string{{"", "MB", "CPU seconds", "opt", "speed-up", "peak MB", "opt"}}
	for _, module := range []struct {
		name string
		args []string
	}{
		{"Eigen, mostly debug info", append([]string{"-O2", "-g", "-Xclang", "-disable-llvm-passes"}, eigen...)},
		{"Eigen, mostly instructions", append([]string{"-O0", "-fsanitize=address,undefined"}, eigen...)},
		{"one long function", []string{"-O0", "long.c"}},
	} {
		if err := b.Clang.Compile(b.Scratch, false, slices.Concat(module.args, []string{"-S", "-emit-llvm", "-o", "in.ll"})...); err != nil {
			return err
		}
		info, err := os.Stat(filepath.Join(b.Scratch, "in.ll"))
		if err != nil {
			return err
		}
		commands, peaks := [][]string{{b.Binary, "opt"}, {opt, "-S"}}, [2]int64{}
		times, err := b.Best(len(commands), func(i int) (float64, error) {
			out, err := harness.Command{Dir: b.Scratch, Args: append(commands[i], "in.ll", "-o", "out.ll")}.Succeed()
			peaks[i] = max(peaks[i], out.PeakBytes)
			return out.CPU.Seconds(), err
		})
		if err != nil {
			return err
		}
		rows = append(rows, []string{
			module.name, fmt.Sprint(info.Size() / 1e6), Number(times[0]), Number(times[1]), Number(times[1] / times[0]),
			fmt.Sprint(peaks[0] / 1e6), fmt.Sprint(peaks[1] / 1e6),
		})
	}
	return b.Table(rows)
}

// A growth is a C file that grows in one respect.
type growth struct {
	name             string
	small            int
	head, each, tail string // each is repeated, with its number in the place of #
}

func (g growth) source(n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(g.each, "#", fmt.Sprint(i)) + "\n")
	}
	return g.head + "\n" + text.String() + g.tail + "\n"
}

const twoPointers = "void f(int *a, int *b, int *c, int n) { int *restrict p = a, *restrict q = b;"

var growths = []growth{
	{"functions", 1000, "", "void f#(int *a, int *b, int n) { int *restrict p = a, *restrict q = b; while (n--) p[n] += q[n] + #; }", ""},
	{"blocks", 1000, twoPointers, "if (c[#]) p[#] = q[#] + n;", "}"},
	{"loops", 500, twoPointers, "for (int i = 0; i < n; i++) p[i] += q[i + #];", "}"},
	{"accesses", 1000, twoPointers, "p[#] = q[#] + c[#];", "}"},
	{"accesses in a loop's scope", 1000, "void f(int **a, int n) { while (n--) { int *restrict p = a[n], *restrict q = a[n + 1];", "p[#] = q[#] + *q;", "}}"},
	{"calls of a helper", 500, "static void add(int *a, int *b) { int *restrict p = a, *restrict q = b; p[0] += *q; p[1] += *q; }\nvoid f(int *a, int *b, int n) { while (n--) {", "add(a + n + #, b);", "}}"},
	{"pointers in turn", 500, "void f(int **a, int *c) {", "{ int *restrict p = a[#]; p[0] = *c; p[1] = *c; }", "}"},
	{"pointers at once", 200, "void f(int **a, int *c) {", "int *restrict p# = a[#]; p#[0] = *c; p#[1] = *c;", "}"},
	{"pointers in branches", 500, "void f(int **a, int *c) {", "if (c[#]) { int *restrict p = a[#]; if (*p) p++; p[0] = *c; p[1] = *c; }", "}"},
	{"pointers in loops", 300, "void f(int **a, int *c, int n) {", "for (int i = 0; i < n; i++) { int *restrict p = a[i + #]; for (int j = 0; j < n; j++) p[j] += c[j]; }", "}"},
	{"short loops", 300, "void f(int **a, int *c, int n) { while (n--) { int *restrict p = a[n];", "for (int j = 0; j < 2; j++) p[2 * # + j] = c[j];", "}}"},
	{"escapes", 500, "int *g(int *);\n" + twoPointers, "if (c[#]) *g(p + #) = q[#] + *p;", "}"},
	{"assignments", 500, "void f(int **a, int *c) { int *restrict p = *a;", "if (c[#]) p = a[#]; *p += *c;", "}"},
	{"members", 300, "struct s { int *restrict p[100000]; };\nvoid f(struct s *s, int *c) {", "s->p[#][0] = *s->p[# + 1];", "}"},
}

// scaling times the default pipeline on files, and on files that are ten times as large in one respect.
func scaling(b *Bench) error {
	rows := [][]string{{"", "count", "CPU seconds", "ten times as many", "ratio"}}
	for _, g := range growths {
		if !b.Only.MatchString(g.name) {
			continue
		}
		for i, n := range []int{g.small, 10 * g.small} {
			if err := harness.WriteFiles(b.Scratch, map[string]string{"in.c": g.source(n)}); err != nil {
				return err
			}
			if err := b.Ours.Compile(b.Scratch, false, "-O2", "-S", "-emit-llvm", "-ffull-restrict-ir", "in.c", "-o", fmt.Sprint(i, ".ll")); err != nil {
				return err
			}
		}
		times, err := b.Best(2, func(i int) (float64, error) {
			out, err := harness.Command{Dir: b.Scratch, Args: []string{b.Binary, "opt", "--passes=default", fmt.Sprint(i, ".ll"), "-o", "out.ll"}}.Succeed()
			return out.CPU.Seconds(), err
		})
		if err != nil {
			return err
		}
		rows = append(rows, []string{g.name, fmt.Sprint(g.small), fmt.Sprintf("%.3f", times[0]), fmt.Sprintf("%.3f", times[1]), Number(times[1] / times[0])})
	}
	return b.Table(rows)
}
