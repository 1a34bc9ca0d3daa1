// Package differential compares fullrestrict, with its own transformations
// forced on for every function, against plain clang on programs that have
// nothing to do with restrict.
package differential

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"fullrestrict/internal/campaign"
	"fullrestrict/internal/harness"
)

// A Comparison turns batch numbers into tests.
type Comparison struct {
	Toolchain harness.Toolchain
	Clangs    []string
}

const force = "-ffull-restrict-force"

// setting steps through every pair of a clang and a level.
func (c Comparison) setting(n int) (clang, level string) {
	levels := []string{"-O2", "-O1", "-O3", "-Os", "-O2"}
	return c.Clangs[n%len(c.Clangs)], levels[n/len(c.Clangs)%len(levels)]
}

// CsmithBatchSize is how many Csmith programs go into one file.
const CsmithBatchSize = 20

// csmithOptions keep programs to a few hundred lines.
const csmithOptions = "--concise --no-argc --inline-function " +
	"--max-funcs 5 --max-block-depth 3 --max-expr-complexity 6 --max-array-dim 2 --max-array-len-per-dim 5"

// csmithMain runs each program in a child process. Csmith's programs need not
// end, so one that takes long is given up, and prints no checksum.
const csmithMain = `
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  static int (*const programs[])(void) = {%s};
  for (unsigned i = 0; i < sizeof programs / sizeof *programs; i++) {
    int status;
    if (fork() == 0) {
      setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, 0}, {%s}}, 0);
      programs[i]();
      fflush(stdout);
      _exit(0);
    }
    wait(&status);
    if (status)
      printf("status %%d\n", status);
    fflush(stdout);
  }
}
`

var csmithName = regexp.MustCompile(`\b(g_\d+|func_\d+|[SU]\d+|main|__undefined)\b`)

// runCsmith builds the programs of the given seeds as one file, and returns
// that file and a line of output for each.
func runCsmith(cc harness.Compiler, flags string, texts map[int]string, seeds []int, timeval string) (source string, lines []string, err error) {
	var mains []string
	for _, seed := range seeds {
		source += texts[seed]
		mains = append(mains, fmt.Sprintf("s%d_main", seed))
	}
	source += fmt.Sprintf(csmithMain, strings.Join(mains, ", "), timeval)
	err = harness.Scratch(map[string]string{"csmith.c": source}, func(dir string) error {
		if err := cc.Compile(dir, false, append(strings.Fields(flags), "-w", "-I/usr/include/csmith", "csmith.c", "-o", "program")...); err != nil {
			return err
		}
		out, err := harness.Command{Args: []string{filepath.Join(dir, "program")}, Limit: 10 * time.Minute}.Succeed()
		if lines = strings.Split(strings.TrimSpace(out.Stdout), "\n"); err == nil && len(lines) != len(seeds) {
			return fmt.Errorf("%d programs printed %d lines", len(seeds), len(lines))
		}
		return err
	})
	return source, lines, err
}

// Csmith compares one batch of Csmith programs with clang at -O0. It leaves out
// those that do not end quickly there.
func (c Comparison) Csmith(n int) (campaign.Result, error) {
	result := campaign.Result{Counts: map[string]int{}}
	texts := map[int]string{}
	var seeds []int
	err := harness.Scratch(nil, func(dir string) error {
		for seed := n * CsmithBatchSize; seed < (n+1)*CsmithBatchSize; seed++ {
			out, err := harness.Command{Dir: dir, Args: strings.Fields(fmt.Sprint("csmith ", csmithOptions, " --seed ", seed))}.Succeed()
			if err != nil {
				return err
			}
			seeds, texts[seed] = append(seeds, seed), csmithName.ReplaceAllString(out.Stdout, fmt.Sprintf("s%d_$1", seed))
		}
		return nil
	})
	if err != nil {
		return result, err
	}
	clang, level := c.setting(n)
	_, lines, err := runCsmith(harness.Stock(clang), "-O0", texts, seeds, "0, 50000")
	if err != nil {
		return result, err
	}
	want := map[int]string{}
	var ending []int
	for i, seed := range seeds {
		if strings.HasPrefix(lines[i], "checksum") {
			ending, want[seed] = append(ending, seed), lines[i]
			result.Counts["lines compared"] += strings.Count(texts[seed], "\n")
		}
	}
	result.Counts["programs left out, as too slow at -O0"] = len(seeds) - len(ending)

	const patient = "5, 0"
	found := func(name, source, summary string) {
		result.Findings = append(result.Findings, campaign.Finding{
			Name: name, Summary: fmt.Sprintf("%s %s %s: %s", clang, level, force, summary), Files: map[string]string{"csmith.c": source},
		})
	}
	source, lines, err := runCsmith(c.Toolchain(clang), level+" "+force, texts, ending, patient)
	if err != nil {
		found(fmt.Sprint("batch-", n), source, err.Error())
		return result, nil
	}
	for i, seed := range ending {
		if lines[i] == want[seed] {
			result.Counts["programs that agree"]++
			continue
		}
		source, stock, err := runCsmith(harness.Stock(clang), level, texts, []int{seed}, patient)
		if err != nil {
			return result, err
		}
		if stock[0] != want[seed] {
			result.Counts["programs left out, as clang disagrees with itself"]++
		} else {
			found(fmt.Sprint("seed-", seed), source, fmt.Sprintf("got %s, want %s", lines[i], want[seed]))
		}
	}
	return result, nil
}
