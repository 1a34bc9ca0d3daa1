package driver

import (
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// A plan is what clang's driver would do with a command line.
type plan struct {
	jobs     []job
	banner   string // the version lines, which -v prints
	warnings string // the driver's own
	// inProcess is set if the driver would run its one job itself.
	inProcess bool
	// early, if not nil, is a driver that is running that job already.
	early *child
}

// plan asks clang for the jobs of a command, with some options of ours added.
// Their temporary files lie in the workspace.
func (w *workspace) plan(command, args []string, added ...string) (*plan, error) {
	result := w.run(process{argv: slices.Concat(command, []string{"-###"}, withOptions(args, added)), env: []string{"TMPDIR=" + w.temp}})
	p, err := readPlan(string(result.Stderr), result.Exit != 0)
	if err == nil {
		p.forget(append(added, "-###")...)
	}
	return p, err
}

// readPlan reads what the driver prints of its jobs.
func readPlan(text string, failed bool) (*plan, error) {
	p := new(plan)
	for text != "" {
		if strings.HasPrefix(text, ` "`) {
			var words []string
			words, text = splitLine(text)
			p.jobs = append(p.jobs, words)
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch {
		case line == logHeading:
		case line == " (in-process)":
			p.inProcess = true
		case strings.Contains(line, "clang version "), hasAnyPrefix(line, "Target: ", "Thread model: ", "InstalledDir: ",
			"Configuration file: ", "Build config: ", "System configuration file", "User configuration file"):
			p.banner += line + "\n"
		default:
			p.warnings += line + "\n"
			// Older clangs exit with 0 from -### whatever went wrong.
			failed = failed || strings.Contains(line, " error: ") || strings.Contains(line, "merror: ")
		}
	}
	if failed {
		return nil, errors.New(strings.TrimSpace(p.warnings))
	}
	return p, nil
}

// recordings are the cc1 options whose value is the driver's command line.
var recordings = []string{"-record-command-line", "-dwarf-debug-flags"}

// forget takes options that we added out of the command line that the jobs record.
func (p *plan) forget(options ...string) {
	for _, j := range p.jobs {
		for i := 1; i < len(j); i++ {
			if !slices.Contains(recordings, j[i-1]) {
				continue
			}
			for _, option := range options {
				j[i] = strings.Replace(j[i], " "+option, "", 1)
			}
		}
	}
}

// colourFor returns the option that makes a driver whose stderr we capture
// colour its diagnostics, if it would do so on seeing our stderr.
func colourFor(args []string) []string {
	choice := job(args).last("-fcolor-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-color*", "-fno-diagnostics-color")
	terminal := os.Getenv("TERM")
	if choice != "" && choice != "-fdiagnostics-color=auto" || os.Getenv("NO_COLOR") != "" ||
		terminal == "" || terminal == "dumb" || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return []string{"-fcolor-diagnostics"}
}

// withOptions adds options to a driver's arguments, after the others.
func withOptions(args, options []string) []string {
	end := slices.Index(args, "--")
	if end < 0 {
		end = len(args)
	}
	return slices.Concat(args[:end], options, args[end:])
}
