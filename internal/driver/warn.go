package driver

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"fullrestrict/internal/conflict"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
)

// A Warning holds the flags of -Wrestrict.
type Warning struct {
	On bool
	// Error is set by -Werror=restrict, and NoError by -Wno-error=restrict.
	Error, NoError bool
}

// take reports whether an argument is one of the warning's flags, and applies it.
func (w *Warning) take(arg string) bool {
	switch arg {
	case "-Wrestrict", "-Wno-restrict":
		w.On = arg == "-Wrestrict"
	case "-Werror=restrict":
		*w = Warning{On: true, Error: true}
	case "-Wno-error=restrict":
		w.Error, w.NoError = false, true
	default:
		return false
	}
	return true
}

// warns reports whether a job is to be checked for -Wrestrict.
func (f Flags) warns(j job) bool {
	return f.Warning.On && (j.generatesCode() || j.isCC1() && j.has("-fsyntax-only")) && (j.isC() || j.isCXX()) && !j.has("-w")
}

// warn prints the unit's -Wrestrict warnings, and returns 1 if they are errors.
// It runs the front end for itself, so that the flag cannot change what is built.
func (u *Unit) warn() int {
	if err := u.readPipe(); err != nil {
		return report(err)
	}
	probe := *u
	probe.job = u.job.without("-fsyntax-only").with("-U", "_FORTIFY_SOURCE") // whose wrappers hide the library's functions
	probe.ForReports()
	text, front := probe.front(probe.job)
	if front.Exit != 0 {
		return 0 // the compile itself says why
	}
	cwd, _ := os.Getwd()
	warnings, err := conflict.Find(u.Source(), string(text), cwd)
	if err != nil && strict() {
		return report(fmt.Errorf("%s: -Wrestrict: %w", u.Source(), err))
	} else if err != nil {
		fmt.Fprintf(os.Stderr, "fullrestrict: warning: %s: not checked for -Wrestrict: %v\n", u.Source(), err)
	}
	printer, fatal := u.printer(), u.Flags.Warning.Error || u.job.last("-Werror", "-Wno-error") == "-Werror" && !u.Flags.Warning.NoError
	if u.piped != nil {
		printer.Sources.Set("<stdin>", u.piped)
	}
	var out bytes.Buffer
	for _, w := range warnings {
		if !u.job.has("-Wsystem-headers") && u.IsSystem(naming.Path(cwd, w.Place.File, "")) {
			continue
		}
		if w.Rule = "-Wrestrict"; fatal {
			w.Severity, w.Rule = diagnostic.Error, "-Werror,-Wrestrict"
		}
		printer.Print(&out, w)
	}
	if !fatal || out.Len() == 0 {
		return Result{Stderr: out.Bytes()}.show()
	}
	// Nothing will be built, and so clang's own diagnostics need a run of their own.
	own := u.run(u.job.without(slices.Concat(actions, backFiles)...).with("-fsyntax-only"), u.piped)
	return Result{Stderr: mergeRemarks(own.Stderr, out.Bytes()), Exit: 1}.show()
}

// printer returns a printer that follows the unit's flags.
func (u *Unit) printer() diagnostic.Printer {
	return diagnostic.Printer{
		Sources: &diagnostic.Sources{}, Colour: u.job.has("-fcolor-diagnostics"), NoExcerpts: u.job.has("-fno-caret-diagnostics"),
		NoNumbers: u.clang.Major < 17 || u.job.has("-fno-diagnostics-show-line-numbers"),
	}
}

// IsSystem reports whether an absolute path is in one of the include directories whose headers get no warnings.
func (u *Unit) IsSystem(path string) bool {
	cwd, _ := os.Getwd()
	return slices.ContainsFunc(u.job.values("-isystem ", "-c-isystem ", "-cxx-isystem ", "-internal-isystem ", "-internal-externc-isystem "), func(dir string) bool {
		return strings.HasPrefix(path, naming.Path(cwd, u.work.resolve(dir), "")+"/")
	}) && path != naming.Path(cwd, u.work.resolve(u.Source()), "")
}
