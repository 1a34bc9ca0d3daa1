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

// compiling times single calls of the compiler. Small files are the worst case,
// since each clang process has a fixed cost.
func compiling(b *Bench) error {
	const (
		libc  = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
		std   = "#include <algorithm>\n#include <string>\n#include <vector>\n"
		loop  = "void f%d(float *x, float *y, int n) { float *%s a = x, *b = y; for (int i = 0; i < n; i++) a[i] += b[i] * %[1]d; }\n"
		names = "void order(std::vector<std::string> &names) { std::sort(names.begin(), names.end()); }\n"
	)
	loops := func(n int, qualifier string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, loop, i, qualifier)
		}
		return text.String()
	}
	rows := [][]string{{"", "clang", "fullrestrict", "ratio", "budget"}}
	for _, call := range []struct {
		name, args, text string
		budget           budget
	}{
		{"--version", "--version", "", noCompile},
		{"preprocess", "-E -xc input -o out", libc, noCompile},
		{"nothing to gain, 1 loop", "-c -xc input", libc + loops(1, ""), nothingToGain},
		{"nothing to gain, 200 loops", "-c -xc input", libc + loops(200, ""), nothingToGain},
		{"nothing to gain, C++", "-c -xc++ input", std + names, nothingToGain},
		{"restrict parameter, 1 loop", "-c -xc input", libc + "void f(int *restrict a, int *b, int n) { while (n--) a[n] += b[n]; }\n", nothingToGain},
		{"changed, 1 loop", "-c -xc input", libc + loops(1, "restrict"), changedFile},
		{"changed, 200 loops", "-c -xc input", libc + loops(200, "restrict"), changedFile},
		{"changed, 200 loops, -g", "-g -c -xc input", libc + loops(200, "restrict"), changedFile},
		{"changed, C++", "-c -xc++ input", std + names + loops(1, "__restrict"), changedFile},
	} {
		if err := harness.WriteFiles(b.Scratch, map[string]string{"input": call.text}); err != nil {
			return err
		}
		compilers := []harness.Compiler{b.Clang, b.Ours}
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
			Number(best[1] / best[0]), fmt.Sprintf("%.1f", best[0]*call.budget.times+call.budget.plus)})
	}
	return b.Table(rows)
}
