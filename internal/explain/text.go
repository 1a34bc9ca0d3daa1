package explain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
)

// A rule is a kind of diagnostic.
type rule struct {
	id       string
	severity diagnostic.Severity
	meaning  string
}

var (
	ruleUsed      = rule{"restrict-used", diagnostic.Remark, "The optimiser was given all that this restrict promises."}
	rulePartly    = rule{"restrict-partly-used", diagnostic.Warning, "Something keeps a part of this restrict's promise from the optimiser."}
	ruleUnused    = rule{"restrict-unused", diagnostic.Warning, "Something keeps all of this restrict's promise from the optimiser."}
	ruleIdle      = rule{"restrict-idle", diagnostic.Remark, "This restrict has nothing to keep apart, and there is nothing to change."}
	ruleImproved  = rule{"loop-improved", diagnostic.Remark, "LLVM does more to this loop than with plain clang."}
	ruleWorse     = rule{"loop-worse", diagnostic.Warning, "LLVM does less to this loop than with plain clang."}
	ruleHeldBack  = rule{"loop-held-back", diagnostic.Warning, "Aliasing still costs this loop."}
	ruleUnchanged = rule{"loop-unchanged", diagnostic.Remark, "This loop comes out as with plain clang."}

	rules = []*rule{&ruleUsed, &rulePartly, &ruleUnused, &ruleIdle, &ruleImproved, &ruleWorse, &ruleHeldBack, &ruleUnchanged}
)

func (r rule) at(place diagnostic.Place, message string) diagnostic.Diagnostic {
	return diagnostic.Diagnostic{Place: place, Severity: r.severity, Rule: r.id, Message: message}
}

// diagnostics returns the findings in the order of the source. With all set, it adds the loops of which there is nothing to say.
func (r *Report) diagnostics(all bool) (list []diagnostic.Diagnostic) {
	for _, d := range r.Declarations {
		list = append(list, d.diagnostic())
	}
	for _, l := range r.Loops {
		name := "loop in " + naming.Quote(l.Function)
		if l.Algorithm != "" {
			name = "loop of " + naming.Quote(l.Algorithm) + " in " + naming.Quote(l.Function)
		}
		if l.Gains != nil {
			list = append(list, ruleImproved.at(l.Place, name+", against plain clang: "+strings.Join(l.Gains, ", ")))
		}
		if l.Losses != nil {
			list = append(list, ruleWorse.at(l.Place, name+", against plain clang: "+strings.Join(l.Losses, ", ")))
		}
		if l.HeldBack != nil {
			list = append(list, l.heldBack(name))
		}
		if all && !l.Notable() {
			list = append(list, ruleUnchanged.at(l.Place, name+" is as with plain clang: "+l.Ours.String()))
		}
	}
	slices.SortStableFunc(list, func(x, y diagnostic.Diagnostic) int { return x.Place.Compare(y.Place) })
	return list
}

func (d *Declaration) diagnostic() diagnostic.Diagnostic {
	kind := ruleUsed
	switch {
	case d.Status == PartlyUsed:
		kind = rulePartly
	case d.Status == Unused && d.Obstacles[0].Advice == "":
		kind = ruleIdle
	case d.Status == Unused:
		kind = ruleUnused
	}
	out := kind.at(d.Place, fmt.Sprintf("restrict on %s is %s: %s", naming.Quote(d.Name), d.Status.Words(), d.Reason))
	if d.Status == PartlyUsed {
		out.Notes = append(out.Notes, diagnostic.Note{Place: d.Place, Message: d.benefit()})
	}
	for i, o := range d.Obstacles {
		if i > 0 && o.Kind != d.Obstacles[0].Kind {
			o.Blame.Message = "also, " + o.Message
		}
		if o.Blame.Message != "" {
			out.Notes = append(out.Notes, o.Blame)
		}
		if o.Advice != "" && !slices.ContainsFunc(out.Help, func(old string) bool { return strings.HasPrefix(old, o.Advice) }) {
			out.Help = append(out.Help, o.Advice)
		}
	}
	return out
}

func (l *Loop) heldBack(name string) diagnostic.Diagnostic {
	h := l.HeldBack
	overlaps := h.Overlaps[0] + " may overlap"
	if more := len(h.Overlaps) - 1; more > 0 {
		overlaps += " (and " + count(more, "more pair") + ")"
	}
	out := ruleHeldBack.at(l.Place, name+" is held back by aliasing: "+overlaps)
	out.Notes, out.Help = []diagnostic.Note{{Place: l.Place, Message: "it is " + l.Ours.String()}}, []string{h.Advice}
	for _, need := range h.Needs {
		if need.Place.Line > 0 {
			out.Notes = append(out.Notes, diagnostic.Note{Place: need.Place, Message: naming.Quote(need.Name) + " would need restrict"})
		}
	}
	if h.WouldGain != nil {
		out.Help[0] += ". In a trial build that gave: " + strings.Join(h.WouldGain, ", ")
	}
	// Advice to declare a plain pointer restrict has said that already.
	if h.Obstacles != nil && (h.WouldGain == nil || h.Obstacles[0].Kind != "plain-pointer") {
		out.Notes = append(out.Notes, diagnostic.Note{Place: h.Obstacles[0].Blame.Place, Message: h.Obstacles[0].Message})
	}
	return out
}

// Text returns the report as compiler diagnostics and a summary. With all set, it lists the unchanged loops too.
func (r *Report) Text(colour, all bool) []byte {
	var out bytes.Buffer
	printer := diagnostic.Printer{Sources: r.sources, Colour: colour}
	for _, d := range r.diagnostics(all) {
		printer.Print(&out, d)
	}
	fmt.Fprintln(&out, r.Summary)
	return out.Bytes()
}

// JSON returns the whole report as JSON.
func (r *Report) JSON() ([]byte, error) { return marshal(r) }

func marshal[T *Report | sarifLog](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
