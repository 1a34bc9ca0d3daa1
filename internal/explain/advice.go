package explain

// This file finds out which loops aliasing still holds back, and words the advice.

import (
	"slices"
	"strings"

	"fullrestrict/internal/naming"
)

// An attempt is one way to carry out a plan, and what the loop came to with it.
type attempt struct {
	pointers []pointer
	outcome  Outcome
	gains    []string
}

// frees reports whether an attempt has left nothing to wish for.
func (a *attempt) frees() bool { return a.gains != nil && a.clears() }

// suffers reports whether LLVM itself has shown that aliasing costs the loop.
func (o Outcome) suffers() bool { return o.OverlapChecks > 0 || o.aliasing }

func (f *file) explainLoops(loops *sourceLoops, before, after *observation) error {
	clang, ours := f.outcomes(loops, before), f.outcomes(loops, after)
	for _, l := range loops.all {
		l.Clang, l.Ours = *clang[l], *ours[l]
		l.Gains, l.Losses = l.Ours.gainsOver(l.Clang), l.Ours.lossesFrom(l.Clang)
	}
	plans := f.plans(loops)
	tried := map[*Loop][]*attempt{}
	for {
		round := map[*Loop]*attempt{}
		for l, p := range plans {
			if a := p.next(l, tried[l]); a != nil {
				round[l], tried[l] = a, append(tried[l], a)
			}
		}
		if len(round) == 0 {
			break
		}
		if err := f.try(loops, round); err != nil {
			return err
		}
	}
	for l, p := range plans {
		l.HeldBack = f.conclude(l, p, tried[l])
	}
	f.report.Loops = loops.all
	return nil
}

// next returns the attempt to make after some others, or nil. The smaller change to the source comes first.
func (p *plan) next(l *Loop, tried []*attempt) *attempt {
	if slices.ContainsFunc(tried, (*attempt).frees) {
		return nil
	}
	lists := [][]pointer{p.fewest, p.all}
	if slices.ContainsFunc(p.fewest, func(x pointer) bool { return x.copied }) && 0 < len(p.locals) && len(p.locals) < len(p.fewest) {
		lists = [][]pointer{p.locals, p.fewest}
	}
	// A trial that left the loop unvectorised has met something other than aliasing, unless a restrict fell short.
	doubtful := l.Ours.suffers()
	if len(tried) > 0 {
		last := tried[len(tried)-1].outcome
		doubtful = last.OverlapChecks > 0 || last.aliasing && p.Obstacles != nil
	}
	if doubtful && !p.obstructed() && !p.outer {
		lists = append(lists, p.locals)
	}
	for _, list := range lists {
		covers := func(a *attempt) bool {
			return !slices.ContainsFunc(list, func(x pointer) bool { return !x.in(a.pointers) })
		}
		if len(list) > 0 && !slices.ContainsFunc(tried, covers) {
			return &attempt{pointers: list}
		}
	}
	return nil
}

// obstructed reports whether something stands in the way that a restrict local before the loop would not get round.
func (p *plan) obstructed() bool {
	return slices.ContainsFunc(p.Obstacles, func(o Obstacle) bool {
		return !slices.Contains([]string{"plain-pointer", "reassigned", "may-be-same"}, o.Kind)
	})
}

// conclude says how a loop is held back, or returns nil if it is not, or not by enough to be worth a change.
func (f *file) conclude(l *Loop, p *plan, tried []*attempt) *HeldBack {
	var best *attempt
	for _, a := range tried {
		// A load before an inner loop costs next to nothing.
		slight := p.outer && len(a.gains) == 1 && strings.HasSuffix(a.gains[0], "hoisted")
		if a.gains != nil && !slight && (best == nil || a.frees()) {
			best = a
		}
	}
	h, untried := &p.HeldBack, p.obstructed() || tried == nil
	h.Obstacles = worst(h.Obstacles)
	switch {
	case best != nil:
		f.advise(h, best)
	case h.Overlaps != nil && l.Ours.suffers() && h.Obstacles != nil && untried && !slices.ContainsFunc(tried, (*attempt).clears):
		h.Advice = h.Obstacles[0].Advice
	case l.Ours.OverlapChecks == 0:
		return nil
	case h.Overlaps != nil && (tried == nil || p.split == nil):
		h.Advice = "if they never overlap, move the loop into a function whose pointer parameters are all restrict"
	case p.split != nil:
		h = &HeldBack{Overlaps: []string{"two parts of the data of " + enumerate(p.split)},
			Advice: "if they never do, reach each part through a restrict local of its own"}
	default:
		return nil
	}
	return h
}

// clears reports whether LLVM no longer blames aliasing after an attempt. If that gained nothing, aliasing was not the cause.
func (a *attempt) clears() bool { return !a.outcome.suffers() }

// advise words an attempt that gained something.
func (f *file) advise(h *HeldBack, a *attempt) {
	var declare, copies, steps []string
	for _, p := range a.pointers {
		need, name := Need{Name: p.Name}, p.Entry.Get("name").Str()
		if array, found := strings.CutSuffix(p.Name, "[]"); p.copied && found {
			copies = union(copies, "each element of "+naming.Quote(array))
		} else if p.copied && strings.Contains(p.Name, "[]") {
			copies = union(copies, "each "+naming.Quote(p.Name))
		} else if p.copied {
			copies = union(copies, naming.Quote(p.Name))
		} else {
			need.Place, declare = f.sources.Find(f.place(p.Entry), name), union(declare, naming.Quote(name))
			if !strings.HasSuffix(p.Name, name) { // it is in a temporary
				need.Name += "." + name
			}
		}
		if !slices.ContainsFunc(h.Needs, func(old Need) bool { return old == need || old.Place == need.Place && !p.copied }) {
			h.Needs = append(h.Needs, need)
		}
	}
	if declare != nil {
		steps = append(steps, "declare "+enumerate(declare)+" restrict")
	}
	if copies != nil {
		locals := "restrict locals that are"
		if len(copies) == 1 {
			locals = "a restrict local that is"
		}
		steps = append(steps, "reach the data of "+enumerate(copies)+" through "+locals+" declared just before the loop")
	}
	h.WouldGain, h.Advice = a.gains, "if they never overlap, "+strings.Join(steps, ", and ")
}
