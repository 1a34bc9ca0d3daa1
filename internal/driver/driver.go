// Package driver is fullrestrict cc: clang's command line, with our step in the
// middle of each compile that can gain from it.
//
// Clang parses its own command line. -### prints the jobs that it would run,
// with languages, outputs and side files resolved. Each cc1 job that generates
// code is split in two: a front half that writes unoptimised IR, and a back half
// that reads IR. All other jobs run as printed. A command with nothing to gain
// is recognised before any of this, and the process simply becomes clang.
package driver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/sanitize"
	"fullrestrict/internal/scan"
)

// An invocation is one call of the compiler.
type invocation struct {
	clang   *clang.Clang
	command []string // starts clang in the right mode
	flags   Flags
	args    []string // for clang, with response files expanded
	verbose bool
	// verbatim is args as the user wrote them, if none was ours.
	verbatim []string
	line     commandLine
	// scans holds the verdicts that were reached from line.
	scans map[input]scan.Verdict

	work  *workspace // nil until needed
	ahead *headStart // likewise
}

// Main runs clang's command line and returns the exit code. Where clang alone
// will do, it replaces this process with clang and does not return.
func Main(c *clang.Clang, cxx bool, args []string) int {
	words, spent := expand("", args)
	v := &invocation{clang: c, command: c.Command(cxx), verbatim: args, scans: map[input]scan.Verdict{}}
	v.flags, v.args = takeFlags(words)
	v.verbose = job(v.args).has("-v", "--verbose")
	if spent || !slices.Equal(v.args, words) {
		v.verbatim = v.args
	}
	v.line = readCommandLine(v.args, cxx || strings.Contains(filepath.Base(c.Path), "++"))
	if v.flags.sanitizes() && v.line.links() {
		runtime, err := sanitize.LinkArguments(c, v.args)
		if err != nil {
			return report(err)
		}
		v.args, v.verbatim = slices.Concat(v.args, runtime), slices.Concat(v.verbatim, runtime)
	}
	nothing := v.nothingToGain()
	if nothing && v.work == nil {
		return v.becomeClang()
	}
	work, err := v.workspace()
	if err != nil {
		if v.flags.everyFile() {
			return report(err)
		}
		return degrade(err, v.becomeClang)
	}
	exit, done := v.runJobs(work, !nothing)
	work.close()
	if !done {
		return v.becomeClang()
	}
	return exit
}

func (v *invocation) workspace() (_ *workspace, err error) {
	if v.work == nil {
		v.work, err = newWorkspace("")
	}
	return v.work, err
}

// degrade warns of a failure of ours and carries on, or in strict mode stops.
func degrade(cause error, carryOn func() int) int {
	if strict() {
		return report(cause)
	}
	fmt.Fprintf(os.Stderr, "fullrestrict: warning: compiled by plain clang: %v\n", cause)
	return carryOn()
}

func strict() bool {
	setting := os.Getenv("FULLRESTRICT_STRICT")
	return setting != "" && setting != "0"
}

func (v *invocation) becomeClang() int {
	argv := slices.Concat(v.command, v.verbatim)
	err := syscall.Exec(argv[0], argv, os.Environ())
	if errors.Is(err, syscall.E2BIG) {
		var work *workspace
		if work, err = newWorkspace(""); err == nil {
			defer work.close()
			return work.run(process{argv: argv, stdin: os.Stdin, direct: true}).show()
		}
	}
	return report(fmt.Errorf("%s: %w", argv[0], err))
}

// runJobs does the work of clang's driver. It does nothing, and says so, if no
// job needs our step or clang refuses the command line.
func (v *invocation) runJobs(work *workspace, mayGain bool) (exit int, done bool) {
	p, err := v.plan(work, mayGain)
	if err != nil {
		return 0, false
	}
	prospects := v.prospects(p.jobs)
	if len(prospects) == 0 && p.early == nil && !slices.ContainsFunc(p.jobs, v.flags.warns) {
		return 0, false
	}
	for i := range prospects {
		if v.flags.Dialect && p.jobs[i].last(actions...) != "-emit-llvm" {
			return report(errors.New("-ffull-restrict-ir needs -S -emit-llvm")), true
		}
	}
	if job(v.args).has("-MJ*", "-gen-cdb-fragment-path") {
		// Only a real run of the driver writes these. Our outputs replace its own.
		work.run(process{argv: slices.Concat(v.command, v.verbatim)})
	}
	if v.verbose {
		os.Stderr.WriteString(p.banner)
	}
	os.Stderr.WriteString(p.warnings)

	var missing []string // outputs of jobs that failed or were skipped
	for i, j := range p.jobs {
		if slices.ContainsFunc(j, func(word string) bool { return slices.Contains(missing, word) }) {
			missing = append(missing, j.output())
			continue
		}
		if v.verbose {
			fmt.Fprintln(os.Stderr, "", joinWords(j))
		}
		var code int
		verdict, ours := prospects[i]
		u := &Unit{Flags: v.flags, clang: v.clang, work: work, job: j, scan: verdict}
		u.stepping = slices.ContainsFunc(p.jobs[i+1:], func(later job) bool {
			return later.isCC1() && later.input() == j.output() && later.has("-S", "-emit-obj")
		})
		if v.flags.warns(j) {
			code = u.warn()
		}
		switch plain := (&plainRun{unit: u, early: p.early}); {
		case code != 0:
		case ours:
			code = u.build(plain, v.ahead.idle > 0 && !v.flags.everyFile())
		case u.piped != nil || p.early != nil:
			code = plain.finish().show()
		default:
			code = work.run(process{argv: j, stdin: os.Stdin, direct: true}).show()
		}
		if code != 0 {
			discard(j.output())
			missing = append(missing, j.output())
			if code = v.reportJob(j, code); exit == 0 {
				exit = code
			}
		}
	}
	return exit, true
}

// reportJob says what clang's driver says when a job fails, and returns the
// exit code that it would.
func (v *invocation) reportJob(j job, code int) int {
	tool := "linker"
	switch {
	case len(j) > 1 && (j[1] == "-cc1" || j[1] == "-cc1as"):
		if tool = "clang frontend"; code == 1 || code == brokenPipe {
			return code
		}
	case filepath.Base(j[0]) == "as" || filepath.Ext(j.output()) == ".o":
		tool = "assembler"
	}
	name, hint := filepath.Base(v.command[0]), " (use -v to see invocation)"
	if v.clang.Major < 17 {
		name = "clang"
	}
	fmt.Fprintf(os.Stderr, "%s: error: %s command failed with exit code %d%s\n", name, tool, code, hint)
	return code
}
