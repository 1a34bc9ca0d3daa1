package gen

import (
	"fmt"
	"testing"

	"fullrestrict/internal/harness"
)

func product(t *testing.T) harness.Toolchain {
	t.Helper()
	toolchain, err := harness.Under("", false)
	if err != nil {
		t.Fatal(err)
	}
	return toolchain
}

func expectNoFailure(t *testing.T, build Build, subjects []Subject) {
	t.Helper()
	failures, err := build.Try(subjects)
	if err != nil {
		t.Fatal(err)
	}
	if len(failures) > 0 {
		f, err := build.Shrink(failures[0])
		finding := build.finding(f)
		t.Errorf("%d programs fail; %s: %s (%v)\n%s\n%s", len(failures), finding.Name, finding.Summary, err,
			finding.Files["run.sh"], Source([]*Program{f.Program}, false)[0][len(prelude):])
	}
}

// Unoptimised clang ignores restrict, so it checks the model's arithmetic.
func TestModelAgreesWithUnoptimisedClang(t *testing.T) {
	for _, cxx := range []bool{false, true} {
		expectNoFailure(t, Build{harness.Stock(harness.Newest), "-O0", cxx}, Subjects(0, BatchSize, cxx))
	}
}

func TestRandomPrograms(t *testing.T) {
	toolchain := product(t)
	for i, c := range []struct {
		flags      string
		cxx, split bool
	}{
		{"-O2", false, false},
		{"-O3", true, false},
		{"-O2 -flto", false, true},
		{"-O2", false, false},
		{"-O3 -ffull-restrict-force", false, false},
		{"-Os -g", false, true},
		{"-O1 -fno-noalias-arguments", true, false},
		{"-O2 -fno-strict-aliasing", true, true},
		{"-O0 -fsanitize=restrict", true, true},
		{"-O2 -fsanitize=restrict", false, true},
		{"-O2 -fsanitize=alias-scopes", true, false},
		{"-O2 -fsanitize=alias-scopes", false, false},
	} {
		clang := harness.Clangs[i%len(harness.Clangs)]
		t.Run(fmt.Sprint(clang, " ", c.flags), func(t *testing.T) {
			t.Parallel()
			expectNoFailure(t, Build{toolchain(clang), c.flags, c.split}, Subjects(uint64(i)*BatchSize, BatchSize, c.cxx))
		})
	}
}

// A fuzzer that cannot fail shows nothing. Each fault switch takes away one
// safeguard, and the fuzzer must find and shrink a program that needs it.
func TestFaultsAreCaught(t *testing.T) {
	cc, subjects := product(t)(harness.Newest), Subjects(0, BatchSize, false)
	for _, fault := range []string{"no-repeat-guard", "no-escapes"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			build := Build{Compiler: cc, Flags: "-O2 -ffull-restrict-fault=" + fault}
			failures, err := build.Try(subjects)
			if err != nil || len(failures) == 0 {
				t.Fatalf("no program failed (%v)", err)
			}
			small, err := build.Shrink(failures[0])
			if err != nil || small.Kind != "wrong result" || small.size() > failures[0].size() {
				t.Fatalf("shrank to %s: %s (%v)", small.Kind, small.Detail, err)
			}
			expectNoFailure(t, Build{Compiler: cc, Flags: "-O2"}, []Subject{small.Subject})
		})
	}
}

func TestMissedReportIsAFailure(t *testing.T) {
	// The flag is only part of a macro here, so nothing is checked.
	build := Build{Compiler: harness.Stock(harness.Newest), Flags: "-O0 -DUNUSED=-fsanitize=restrict"}
	failures, err := build.Try(Subjects(0, 10, false))
	if err != nil || len(failures) == 0 || failures[0].Kind != "missed report" {
		t.Errorf("got %v, %v", failures, err)
	}
}
