// Package litmus runs the programs of testdata/litmus, whose README says what
// each folder expects.
package litmus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fullrestrict/internal/harness"
)

// A Program is one litmus file.
type Program struct {
	Folder    string // valid, tolerated, proven, parameters or invalid
	Path      string
	Conflicts []int // the lines marked "// conflict"
	Splits    bool  // it has "#if CALLEES" parts, and so can be built as two files
}

// Name returns the program's folder and file name.
func (p Program) Name() string { return p.Folder + "/" + filepath.Base(p.Path) }

// Load reads the programs in the folders of dir.
func Load(dir string) ([]Program, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*.c*"))
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no litmus programs in %s", dir)
	}
	var programs []Program
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		p := Program{Folder: filepath.Base(filepath.Dir(path)), Path: path}
		for i, line := range strings.Split(string(text), "\n") {
			if strings.Contains(line, "// conflict") {
				p.Conflicts = append(p.Conflicts, i+1)
			}
			p.Splits = p.Splits || strings.HasPrefix(line, "#if CALLEES")
		}
		programs = append(programs, p)
	}
	return programs, nil
}

// A Job is one build and run of a program.
type Job struct {
	Program
	Clang string
	Flags string
	Split bool // the callees go in a file of their own
}

func (j Job) String() string {
	s := fmt.Sprintf("%s %s %s", j.Name(), j.Clang, j.Flags)
	if j.Split {
		s += " (two files)"
	}
	return s
}

// Run returns what is wrong with the program's behaviour, or nil.
func (j Job) Run(toolchain harness.Toolchain) error {
	return harness.Scratch(nil, func(dir string) error {
		if err := j.build(toolchain(j.Clang), dir); err != nil {
			if strings.Contains(err.Error(), "undefined reference to `not_proven") {
				return errors.New("not proven")
			}
			return fmt.Errorf("does not build: %w", err)
		}
		out, err := harness.Command{Args: []string{filepath.Join(dir, "program")}, Limit: time.Minute}.Run()
		if err != nil {
			return err
		}
		return j.judge(out)
	})
}

func (j Job) build(cc harness.Compiler, dir string) error {
	cxx := filepath.Ext(j.Path) == ".cpp"
	flags := append(strings.Fields(j.Flags), "-pthread", "-I"+filepath.Dir(filepath.Dir(j.Path)))
	if cxx {
		flags = append(flags, "-std=c++17")
	}
	if strings.Contains(j.Flags, "-fsanitize=") {
		flags = append(flags, "-DNO_PROOF")
	}
	inputs := []string{j.Path, "-o", "program"}
	if j.Split {
		if err := cc.Compile(dir, cxx, slices.Concat(flags, []string{"-DONLY_CALLEES", "-c", j.Path, "-o", "callees.o"})...); err != nil {
			return err
		}
		inputs = append(inputs, "-DONLY_CALLERS", "callees.o")
	}
	return cc.Compile(dir, cxx, slices.Concat(flags, inputs)...)
}

func (j Job) judge(out harness.Outcome) error {
	if len(j.Conflicts) == 0 || !strings.Contains(j.Flags, sanitizeRestrict) {
		if out.Failure != "" || out.Stderr != "" {
			return errors.New(strings.TrimSpace(out.Failure + "\n" + harness.Excerpt(out.Stderr)))
		}
		return nil
	}
	if out.Failure == "" {
		return errors.New("not reported")
	}
	for _, line := range j.Conflicts {
		if place := fmt.Sprintf("%s:%d:", filepath.Base(j.Path), line); !strings.Contains(out.Stderr, place) {
			return fmt.Errorf("the report lacks %s\n%s", place, harness.Excerpt(out.Stderr))
		}
	}
	return nil
}
