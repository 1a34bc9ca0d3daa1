package opt

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// AliasOptions says which answers [Alias] lists, and how.
type AliasOptions struct {
	Functions []string // empty for all
	Cautious  bool     // give the answers that the passes act on, not the dialect's own
	Loads     bool     // compare loads with each other too
	Reasons   bool
	JSON      bool
}

// Alias writes the alias analysis's answers for a loaded and verified module: in
// the lines of LLVM's aa-eval, or as a JSON array of [Pair]. There are
// quadratically many, so none is kept in memory.
func Alias(to io.Writer, m *ir.Module, options AliasOptions) error {
	funcs, err := selectFuncs(m, options.Functions)
	if err != nil {
		return err
	}
	lines := []int{0}
	for line := range strings.Lines(m.Source()) {
		lines = append(lines, lines[len(lines)-1]+len(line))
	}
	w, calls := bufio.NewWriter(to), alias.NewCalls()
	put, separator := func(p Pair) { writeLine(w, p, options.Reasons) }, "\n"
	if options.JSON {
		w.WriteString("[")
		put = func(p Pair) {
			record, _ := json.Marshal(p) // strings and numbers cannot fail
			fmt.Fprintf(w, "%s%s", separator, record)
			separator = ",\n"
		}
	}
	for _, f := range funcs {
		s := newSurvey(calls.Analyze(f), options, lines)
		if !options.JSON {
			fmt.Fprintf(w, "Function: %s: %d pointers, %d call sites\n", ir.Unquote(f.Name), len(s.pointers), len(s.calls))
		}
		s.list(put)
	}
	if options.JSON {
		w.WriteString("\n]\n")
	}
	return w.Flush()
}

// selectFuncs returns the defined functions of the given names, or all if there are no names.
func selectFuncs(m *ir.Module, names []string) ([]*ir.Func, error) {
	funcs := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool {
		return !f.Defined() || m.Func(f.Name) == nil || len(names) > 0 && !slices.Contains(names, ir.Unquote(f.Name))
	})
	for _, name := range names {
		if !slices.ContainsFunc(funcs, func(f *ir.Func) bool { return ir.Unquote(f.Name) == name }) {
			return nil, fmt.Errorf("%s defines no function %q", m.Name, name)
		}
	}
	return funcs, nil
}

func writeLine(w io.Writer, p Pair, reason bool) {
	result := p.Result
	switch result {
	case "Mod", "Ref":
		result = "Just " + result
	case "ModRef":
		result = "Both " + result
	}
	switch p.Kind {
	case Pointers:
		fmt.Fprintf(w, "  %s:\t%s, %s\n", result, p.A.Text, p.B.Text)
	case CallPointer:
		fmt.Fprintf(w, "  %s:  Ptr: %s\t<->  %s\n", result, p.B.Text, p.A.Text)
	default:
		fmt.Fprintf(w, "  %s:   %s <->   %s\n", result, p.A.Text, p.B.Text)
	}
	if !reason {
		return
	}
	fmt.Fprint(w, "    ; ", p.Reason)
	if len(p.Restrict) > 0 {
		fmt.Fprintf(w, " (%s)", printable(strings.Join(p.Restrict, "; ")))
	}
	if fmt.Fprintln(w); p.Blame != nil {
		fmt.Fprintf(w, "    ; see %s\n", p.Blame.Text)
	}
}
