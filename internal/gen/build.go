package gen

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fullrestrict/internal/harness"
)

//go:embed testdata/runner.c
var runner string

// A Build is a way to compile subjects.
type Build struct {
	Compiler harness.Compiler
	Flags    string
	Split    bool // into two files
}

// Checks reports whether the build must report invalid runs.
func (b Build) Checks() bool { return strings.Contains(b.Flags, "-fsanitize=restrict") }

// A Failure is a subject that a build gets wrong, with the one case that shows it.
type Failure struct {
	Subject
	Kind   string // "wrong result", "false report", "missed report", "crash" or "does not build"
	Detail string
}

const doesNotBuild = "does not build"

// Try compiles subjects of one language into one executable, runs their cases
// and returns a failure for each subject that has any.
func (b Build) Try(subjects []Subject) (failures []Failure, err error) {
	var unbuilt error
	err = harness.Scratch(b.Files(subjects), func(dir string) error {
		if unbuilt = b.Compiler.Compile(dir, subjects[0].CXX, b.Arguments(subjects[0].CXX)...); unbuilt == nil {
			failures, err = b.run(filepath.Join(dir, "program"), subjects)
		}
		return err
	})
	if unbuilt == nil || err != nil {
		return failures, err
	}
	// Find one subject to blame. Finding all would be slow if all fail.
	if half := len(subjects) / 2; half > 0 {
		for _, part := range [][]Subject{subjects[:half], subjects[half:]} {
			if failures, err = b.Try(part); err != nil || slices.ContainsFunc(failures, Failure.Unbuilt) {
				return failures, err
			}
		}
		return nil, fmt.Errorf("the programs build apart but not together: %w", unbuilt)
	}
	s := subjects[0]
	s.Cases = s.Cases[:1]
	return []Failure{{s, doesNotBuild, unbuilt.Error()}}, nil
}

// Unbuilt reports whether the compiler failed, so that nothing was run.
func (f Failure) Unbuilt() bool { return f.Kind == doesNotBuild }

func (b Build) names(cxx bool) []string {
	names := []string{"programs.c" + when(cxx, "pp"), "far.c" + when(cxx, "pp")}
	return names[:1+truth(b.Split).n]
}

// Files returns the source files for subjects, by name.
func (b Build) Files(subjects []Subject) map[string]string {
	var programs []*Program
	for _, s := range subjects {
		programs = append(programs, s.Program)
	}
	files, names := map[string]string{"runner.c": runner}, b.names(subjects[0].CXX)
	for i, text := range Source(programs, b.Split) {
		files[names[i]] = text
	}
	return files
}

// Arguments returns the compiler's arguments that build [Build.Files].
func (b Build) Arguments(cxx bool) []string {
	language := []string{"-x", "c"}
	if cxx {
		language = []string{"-std=c++17", "-x", "c++"}
	}
	return slices.Concat(strings.Fields(b.Flags), []string{"-w", "-o", "program"}, language, []string{"runner.c"}, b.names(cxx))
}

// Line returns the runner's input for a case of the program with this number.
func (in Input) Line(program int) string {
	return strings.Trim(fmt.Sprint(slices.Concat([]int{program}, in.Pointers[:], in.Rows[:], in.Ints[:])), "[]") + "\n"
}

// A trial is a case of the subject with the given number.
type trial struct {
	program int
	Case
}

// run makes as many trials in one process as it survives. An invalid case ends
// its process, so each costs one.
func (b Build) run(executable string, subjects []Subject) ([]Failure, error) {
	var trials []trial
	for i, s := range subjects {
		for _, c := range s.Cases {
			if c.Verdict != Invalid || b.Checks() {
				trials = append(trials, trial{i, c})
			}
		}
	}
	var failures []Failure
	failed := map[int]bool{}
	fail := func(t trial, kind, detail string) {
		if s := subjects[t.program]; !failed[t.program] {
			s.Cases, failed[t.program] = []Case{t.Case}, true
			failures = append(failures, Failure{s, kind, detail})
		}
	}
	for len(trials) > 0 {
		var input strings.Builder
		count := 0
		for count < len(trials) && (count == 0 || trials[count-1].Verdict != Invalid) {
			input.WriteString(trials[count].Line(trials[count].program))
			count++
		}
		out, err := harness.Command{Args: []string{executable}, Env: runEnv, Stdin: input.String(), Limit: time.Minute}.Run()
		if err != nil {
			return nil, err
		}
		done := 0
		for line := range strings.Lines(out.Stdout) {
			if t := trials[done]; t.Verdict == Invalid {
				fail(t, "missed report", "")
			} else if line != t.Output+"\n" {
				fail(t, "wrong result", fmt.Sprintf("got %swant %s", line, t.Output))
			}
			done++
		}
		if done < count {
			t, reported := trials[done], strings.HasPrefix(out.Failure, "exit status") && out.Stderr != ""
			if detail := out.Failure + "\n" + harness.Excerpt(out.Stderr); !reported {
				fail(t, "crash", detail)
			} else if t.Verdict != Invalid {
				fail(t, "false report", detail)
			}
			done++
		} else if out.Failure != "" || out.Stderr != "" {
			fail(trials[done-1], "crash", "after the last case: "+out.Failure+"\n"+harness.Excerpt(out.Stderr))
		}
		trials = trials[done:]
	}
	return failures, nil
}

// runEnv turns off the symbolizer, which would take most of the time of a report.
var runEnv = []string{"RSAN_OPTIONS=symbolize=0"}
