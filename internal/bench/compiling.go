package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"fullrestrict/internal/harness"
)

// A budget is the most that a compile should take, given clang's time.
type budget struct{ times, plus float64 }

var (
	noCompile     = budget{1, 5}
	nothingToGain = budget{1.1, 10}
	changedFile   = budget{1.5, 60}
)

// busy returns fullrestrict as it behaves in a parallel build, with no processor to spare.
func (b *Bench) busy() harness.Compiler {
	cc := b.Ours
	cc.Env = append(slices.Clip(cc.Env), "GOMAXPROCS=1")
	return cc
}

// compiling times single calls of the compiler. Small files are the worst case,
// since each clang process has a fixed cost.
func compiling(b *Bench) error {
	const (
		libc  = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
		std   = "#include <algorithm>\n#include <string>\n#include <vector>\n"
		loop  = "void f%d(float *x, float *y, int n) { float *%s a = x, *b = y; for (int i = 0; i < n; i++) a[i] += b[i] * %[1]d; }\n"
		add   = "static void add(int *restrict a, int *b, int n) { while (n--) a[n] += b[n]; }\nvoid f(int *a, int *b, int n) { add(a, b, n); }\n"
		sum   = "int f%d(int *x, int n) { int *%s a = x, s = 0; while (n--) s += a[n] * %[1]d; return s; }\n"
		bytes = "struct s%[1]d { char *%[2]s to, *%[2]s from; int n; };\nvoid f%[1]d(struct s%[1]d *s) { for (int i = 0; i < s->n; i++) s->to[i] = s->from[i] * 3 + %[1]d; }\n"
		names = "void order(std::vector<std::string> &names) { std::sort(names.begin(), names.end()); }\n"
	)
	repeat := func(format string, n int, qualifier string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i, qualifier)
		}
		return text.String()
	}
	rows := [][]string{{"", "clang", "fullrestrict", "ratio", "budget", "when busy", "ratio"}}
	for _, call := range []struct {
		name, args, text string
		budget           budget
	}{
		{"--version", "--version", "", noCompile},
		{"preprocess", "-E -xc input -o out", libc, noCompile},
		{"nothing to gain, 1 loop", "-c -xc input", libc + repeat(loop, 1, ""), nothingToGain},
		{"nothing to gain, 200 loops", "-c -xc input", libc + repeat(loop, 200, ""), nothingToGain},
		{"nothing to gain, C++", "-c -xc++ input", std + names, nothingToGain},
		{"restrict parameter, 1 loop", "-c -xc input", libc + add, nothingToGain},
		{"unchanged, 1 loop", "-c -xc input", libc + repeat(sum, 1, "restrict"), nothingToGain},
		{"unchanged, 200 loops", "-c -xc input", libc + repeat(sum, 200, "restrict"), nothingToGain},
		{"unchanged, C++", "-c -xc++ input", std + names + repeat(sum, 1, "__restrict"), nothingToGain},
		{"unchanged, and linked", "-shared -xc input", libc + repeat(sum, 1, "restrict"), nothingToGain},
		{"changed, 1 loop", "-c -xc input", libc + repeat(loop, 1, "restrict"), changedFile},
		{"changed, 200 loops", "-c -xc input", libc + repeat(loop, 200, "restrict"), changedFile},
		{"changed, 200 loops, -g", "-g -c -xc input", libc + repeat(loop, 200, "restrict"), changedFile},
		{"changed, 300 loops newly vectorised", "-c -xc input", repeat(bytes, 300, "restrict"), changedFile},
		{"changed, C++", "-c -xc++ input", std + names + repeat(loop, 1, "__restrict"), changedFile},
	} {
		if err := harness.WriteFiles(b.Scratch, map[string]string{"input": call.text}); err != nil {
			return err
		}
		compilers := []harness.Compiler{b.Clang, b.Ours, b.busy()}
		best, err := b.Best(len(compilers), func(i int) (float64, error) {
			command := harness.Command{Args: slices.Concat(compilers[i].C, strings.Fields("-O2 "+call.args)), Dir: b.Scratch, Env: compilers[i].Env}
			least := math.Inf(1)
			for start := time.Now(); time.Since(start) < time.Second/4; {
				outcome, err := command.Succeed()
				if err != nil {
					return 0, err
				}
				least = min(least, outcome.Wall.Seconds()*1000)
			}
			return least, nil
		})
		if err != nil {
			return err
		}
		rows = append(rows, []string{call.name, fmt.Sprintf("%.1f", best[0]), fmt.Sprintf("%.1f", best[1]),
			Number(best[1] / best[0]), fmt.Sprintf("%.1f", best[0]*call.budget.times+call.budget.plus),
			fmt.Sprintf("%.1f", best[2]), Number(best[2] / best[0])})
	}
	return b.Table(rows)
}
