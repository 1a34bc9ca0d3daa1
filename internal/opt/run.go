package opt

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"fullrestrict/ir"
	"fullrestrict/pass"
)

// A Job says which passes to run on a module, and what to tell of them.
type Job struct {
	Passes []string
	// Options are the passes' own. The job sets their callbacks.
	Options pass.Options
	// PrintAfter names the passes after which the functions at work are logged; "all" names each.
	PrintAfter []string
	TimePasses bool
	// Only names the functions whose facts may be used; empty is all.
	Only []string
	// MaxFacts is how many facts may be used, in the order in which passes ask; negative is all.
	MaxFacts  int
	ListFacts bool
	Log       io.Writer
}

// A Result is what a [Job] made.
type Result struct {
	Text     []byte
	Facts    int // how many were used
	Findings int // of the lint pass

	last string // describes the fact at MaxFacts
}

// ListPasses writes the name and the job of each pass.
func ListPasses(to io.Writer) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	for _, p := range pass.All() {
		fmt.Fprintf(w, "%s\t%s\n", p.Name, p.Summary)
	}
	fmt.Fprintf(w, "%s\tthe compiler's pipeline: %s\n", pass.Default, strings.Join(pass.Pipeline(), ", "))
	return w.Flush()
}

func checkNames(names []string, also string) error {
	for _, name := range names {
		if name != also && !slices.ContainsFunc(pass.All(), func(p pass.Pass) bool { return p.Name == name }) {
			return fmt.Errorf("there is no pass named %q; fullrestrict opt --list-passes names them", name)
		}
	}
	return nil
}

// A timing is the time that one step took.
type timing struct {
	step    string
	elapsed time.Duration
}

// Run verifies a module, runs the passes on it and prints it.
func (j Job) Run(m *ir.Module) (r Result, err error) {
	if err := checkNames(j.Passes, pass.Default); err != nil {
		return r, err
	}
	if err := checkNames(j.PrintAfter, "all"); err != nil {
		return r, err
	}
	only, err := selectFuncs(m, j.Only)
	if err != nil {
		return r, err
	}
	begin := time.Now()
	if r.Text, err = Check(m); err != nil {
		return r, err
	}
	times := []timing{{"read and verify", time.Since(begin)}}
	if len(j.Passes) > 0 {
		options := j.Options
		if len(j.Only) > 0 {
			options.Only = func(f *ir.Func) bool { return slices.Contains(only, f) }
		}
		options.Allow = func(fact pass.Fact) bool { return j.allow(fact, &r) }
		options.Report = func(finding pass.Finding) {
			r.Findings++
			report(j.Log, "warning", m.ErrorAt(finding.At.Pos, finding.Message+" (in @"+finding.At.Block.Func.Name+")"))
		}
		options.After = func(name string, elapsed time.Duration, funcs []*ir.Func) {
			times = append(times, timing{name, elapsed})
			j.printAfter(name, funcs)
		}
		changed, err := pass.Run(m, j.Passes, options)
		if err != nil {
			return r, err
		}
		if begin = time.Now(); changed {
			r.Text = m.Bytes()
		}
		times = append(times, timing{"print", time.Since(begin)})
	}
	if j.TimePasses {
		writeTimes(j.Log, times)
	}
	return r, nil
}

func (j Job) allow(fact pass.Fact, r *Result) bool {
	if r.Facts == j.MaxFacts {
		return false
	}
	if r.Facts++; j.ListFacts || r.Facts == j.MaxFacts {
		r.last = describe(fact, r.Facts)
	}
	if j.ListFacts {
		io.WriteString(j.Log, r.last)
	}
	return true
}

// describe says which two instructions a fact keeps apart, with their places in the source program.
func describe(fact pass.Fact, number int) string {
	f := fact.X.Block.Func
	printer := ir.NewPrinter(f)
	text := fmt.Sprintf("fact %d in @%s (%s), from %s\n", number, f.Name, fact.Use, printable(strings.Join(scopeNames(fact.Objects), "; ")))
	for _, v := range []*ir.Value{fact.X, fact.Y} {
		text += "  " + printer.Instr(v)
		if at := v.Loc().Location(); at.Line > 0 {
			text += fmt.Sprintf("  ; %s:%d:%d", printable(at.File), at.Line, at.Column)
		}
		text += "\n"
	}
	return text
}

func (j Job) printAfter(name string, funcs []*ir.Func) {
	if !slices.Contains(j.PrintAfter, name) && !slices.Contains(j.PrintAfter, "all") {
		return
	}
	fmt.Fprintf(j.Log, "; *** IR after %s ***\n", name)
	for _, f := range funcs {
		if len(j.Only) == 0 || slices.Contains(j.Only, ir.Unquote(f.Name)) {
			fmt.Fprintf(j.Log, "%s\n\n", f)
		}
	}
}

func writeTimes(w io.Writer, times []timing) {
	var total time.Duration
	for _, t := range times {
		total += t.elapsed
	}
	for _, t := range append(times, timing{"total", total}) {
		fmt.Fprintf(w, "%10.2f ms %4.0f%%  %s\n", t.elapsed.Seconds()*1000, 100*float64(t.elapsed)/float64(max(total, 1)), t.step)
	}
}
