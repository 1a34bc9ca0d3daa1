package driver

import (
	"context"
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
}

// plan asks clang for its jobs. Their temporary files lie in the workspace.
func (w *workspace) plan(command, args []string) (*plan, error) {
	result := w.run(context.Background(), process{
		argv: slices.Concat(command, []string{"-###"}, args),
		env:  []string{"TMPDIR=" + w.temp},
	})
	p := new(plan)
	failed := result.Exit != 0
	for text := string(result.Stderr); text != ""; {
		if strings.HasPrefix(text, ` "`) {
			var words []string
			words, text = splitLine(text)
			p.jobs = append(p.jobs, words)
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch {
		case line == " (in-process)":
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

// restoreColour turns colour on where clang would have, had it seen our stderr.
func (p *plan) restoreColour(args []string) {
	choice := job(args).last("-fcolor-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-color*", "-fno-diagnostics-color")
	terminal := os.Getenv("TERM")
	if choice != "" && choice != "-fdiagnostics-color=auto" || os.Getenv("NO_COLOR") != "" ||
		terminal == "" || terminal == "dumb" || !term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	for i, j := range p.jobs {
		if j.isCC1() {
			p.jobs[i] = j.with("-fcolor-diagnostics")
		}
	}
}
