package gen

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"fullrestrict/internal/campaign"
	"fullrestrict/internal/harness"
)

// BatchSize is how many programs go into one executable in a campaign.
const BatchSize = 250

// shrunkPerBatch limits the findings of a batch, since shrinking takes seconds.
const shrunkPerBatch = 2

// A Fuzzer turns batch numbers into subjects and a way to build them.
type Fuzzer struct {
	Toolchain harness.Toolchain
	Clangs    []string
	Flags     string // if set, replaces the random flags
}

// Subjects returns the subjects of n seeds in a row.
func Subjects(first uint64, n int, cxx bool) []Subject {
	var g Generator
	subjects := make([]Subject, n)
	for i := range subjects {
		subjects[i] = g.New(first+uint64(i), cxx)
	}
	return subjects
}

// randomFlags returns flags, the name that they are counted under, and whether
// to split the programs into two files.
func randomFlags(r *rand.Rand) (flags []string, mode string, split bool) {
	level := oneOf(r, "-O2", "-O2", "-O2", "-O2", "-O3", "-O3", "-O1", "-Os")
	extra := func(oneIn int, flag string) bool {
		chosen := r.IntN(oneIn) == 0
		if chosen {
			flags = append(flags, flag)
		}
		return chosen
	}
	switch r.IntN(10) {
	case 0:
		return []string{oneOf(r, "-O0", "-O0", "-O2"), "-fsanitize=restrict"}, "-fsanitize=restrict", r.IntN(2) == 0
	case 1:
		return []string{"-O2", "-fsanitize=alias-scopes"}, "-fsanitize=alias-scopes", r.IntN(2) == 0
	}
	flags = []string{level}
	extra(4, "-march=native")
	extra(6, "-fno-strict-aliasing")
	extra(10, "-g")
	extra(8, "-ffull-restrict-force")
	extra(10, "-fno-noalias-arguments")
	if level != "-Os" && extra(6, oneOf(r, "-flto", "-flto=thin")) {
		return flags, "LTO", true
	}
	return flags, level, r.IntN(6) == 0
}

// Batch generates, builds and runs one batch, and shrinks what fails.
func (f Fuzzer) Batch(n int) (campaign.Result, error) {
	r := rand.New(rand.NewPCG(uint64(n), 1))
	clang, cxx := f.Clangs[n%len(f.Clangs)], r.IntN(4) == 0
	flags, mode, split := randomFlags(r)
	if f.Flags != "" {
		flags, mode = strings.Fields(f.Flags), f.Flags
	}
	build := Build{f.Toolchain(clang), strings.Join(flags, " "), split}
	subjects := Subjects(uint64(n)*BatchSize, BatchSize, cxx)

	result := campaign.Result{Counts: map[string]int{}}
	for _, s := range subjects {
		for _, name := range []string{"programs", "programs by " + clang, "programs with " + mode, "programs in C" + when(cxx, "++")} {
			result.Counts[name]++
		}
		for _, c := range s.Cases {
			if c.Verdict != Invalid || build.Checks() {
				result.Counts["runs that are "+c.Verdict.String()]++
			}
		}
	}
	failures, err := build.Try(subjects)
	if err != nil {
		return result, err
	}
	for _, failure := range failures[:min(len(failures), shrunkPerBatch)] {
		if failure, err = build.Shrink(failure); err != nil {
			return result, err
		}
		finding := build.finding(failure)
		finding.Summary = fmt.Sprintf("%s %s; %d of %d programs fail\n%s", clang, build.Flags, len(failures), BatchSize, finding.Summary)
		result.Findings = append(result.Findings, finding)
	}
	return result, nil
}

// finding returns a failure's files, with a script that shows it.
func (b Build) finding(f Failure) campaign.Finding {
	c, driver := f.Cases[0], b.Compiler.C
	if f.CXX {
		driver = b.Compiler.CXX
	}
	want := c.Output
	if c.Verdict == Invalid {
		want = "a report"
	}
	files := b.Files([]Subject{f.Subject})
	files["input"] = c.Line(0)
	files["run.sh"] = fmt.Sprintf("# The run is %v, and must give %s.\n# %+v\n%s %s %s && ./program <input\n",
		c.Verdict, want, c.Input, strings.Join(b.Compiler.Env, " "), strings.Join(driver, " "), strings.Join(b.Arguments(f.CXX), " "))
	return campaign.Finding{
		Name:    fmt.Sprint("seed-", f.Seed),
		Summary: strings.TrimSpace(fmt.Sprintf("%s (%v run)\n%s", f.Kind, c.Verdict, f.Detail)),
		Files:   files,
	}
}
