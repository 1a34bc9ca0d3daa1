package litmus

import (
	"flag"
	"strings"
	"testing"

	"fullrestrict/internal/harness"
)

var full = flag.Bool("full", false, "run the whole litmus matrix, not a sample")

func load(t *testing.T) []Program {
	t.Helper()
	programs, err := Load("../../testdata/litmus")
	if err != nil {
		t.Fatal(err)
	}
	return programs
}

func TestLitmus(t *testing.T) {
	toolchain, err := harness.Under("", false)
	if err != nil {
		t.Fatal(err)
	}
	for _, suite := range Suites {
		t.Run(suite.Name, func(t *testing.T) {
			for _, job := range suite.Jobs(load(t), harness.Clangs, *full) {
				t.Run(job.String(), func(t *testing.T) {
					t.Parallel()
					if err := job.Run(toolchain); err != nil {
						t.Error(err)
					}
				})
			}
		})
	}
}

func TestSampleCoversTheMatrix(t *testing.T) {
	suite := Suites[0]
	seen := map[[2]string]bool{}
	for _, job := range suite.Jobs(load(t), harness.Clangs, false) {
		seen[[2]string{job.Clang, job.Flags}] = true
	}
	if want := len(suite.Flags) * len(harness.Clangs); len(seen) != want {
		t.Errorf("the sample has %d of the %d pairs of clang and flags", len(seen), want)
	}
}

// Stock clang shows that the runner can fail.
func TestStockClangFails(t *testing.T) {
	want := map[string]string{"proven/local.c": "not proven", "parameters/loop_carried.c": "wrong:"}
	for _, p := range load(t) {
		if text, ok := want[p.Name()]; ok {
			delete(want, p.Name())
			err := Job{Program: p, Clang: harness.Newest, Flags: "-O2"}.Run(harness.Stock)
			if err == nil || !strings.Contains(err.Error(), text) {
				t.Errorf("%s: got %v, want %q", p.Name(), err, text)
			}
		}
	}
	if len(want) > 0 {
		t.Errorf("missing programs: %v", want)
	}
}

func TestReportMustNameEveryConflict(t *testing.T) {
	job := Job{Program: Program{Path: "a.c", Conflicts: []int{3, 4}}, Flags: sanitizeRestrict}
	for _, c := range []struct {
		out harness.Outcome
		ok  bool
	}{
		{harness.Outcome{Failure: "exit status 1", Stderr: "a.c:3:1 a.c:4:7"}, true},
		{harness.Outcome{Failure: "exit status 1", Stderr: "a.c:3:1 a.c:41:7"}, false},
		{harness.Outcome{Stderr: "a.c:3:1 a.c:4:7"}, false},
	} {
		if err := job.judge(c.out); (err == nil) != c.ok {
			t.Errorf("judge(%+v) = %v", c.out, err)
		}
	}
}
