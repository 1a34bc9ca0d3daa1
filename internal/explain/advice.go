package explain

// This file finds the pointers that would need restrict, and tries the advice:
// it adds the qualifier to their debug types, compiles the result, and asks LLVM again.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/compile"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

// A plan is what might free one loop.
type plan struct {
	HeldBack
	pointers []*naming.Object
}

func (f *file) explainLoops(loops *sourceLoops, before, after *observation) error {
	clang, ours := f.outcomes(loops, before), f.outcomes(loops, after)
	plans := f.plans(loops)
	tried, err := f.try(loops, plans)
	if err != nil {
		return err
	}
	for _, l := range loops.all {
		l.Clang, l.Ours = *clang[l], *ours[l]
		l.Gains, l.Losses = l.Ours.gainsOver(l.Clang), l.Ours.lossesFrom(l.Clang)
		p := plans[l]
		if p == nil {
			continue
		}
		if slices.ContainsFunc(p.pointers, f.qualifiable) {
			p.WouldGain = tried[l].gainsOver(l.Ours)
		}
		if p.WouldGain != nil || l.Ours.OverlapChecks > 0 || l.Ours.aliasing {
			l.HeldBack = f.advise(p)
		}
	}
	f.report.Loops = loops.all
	return nil
}

// plans returns a plan for each loop in which two objects may overlap.
func (f *file) plans(loops *sourceLoops) map[*Loop]*plan {
	plans := map[*Loop]*plan{}
	for _, s := range slices.Concat(f.actual, f.plain) {
		for _, p := range s.pairs {
			inner := p.inner()
			if p.relation != MayAlias || inner == nil || p.x.loop != p.y.loop && p.x.loop.Parent != p.y.loop && p.y.loop.Parent != p.x.loop {
				continue
			}
			// Accesses in two loops of a nest meet in the outer one.
			at := p.x.loopPlace
			if inner == p.x {
				at = p.y.loopPlace
			}
			l := loops.byStart[at]
			if l == nil {
				continue
			}
			if plans[l] == nil {
				plans[l] = &plan{}
			}
			plans[l].add(f, loops, l, p)
		}
	}
	return plans
}

// add extends a plan to keep one more pair apart. One restrict local or
// parameter is enough for that, while members and globals must both be restrict.
func (pl *plan) add(f *file, loops *sourceLoops, l *Loop, p *pair) {
	x, y := p.x, p.y
	if !x.Write {
		x, y = y, x
	}
	if reverse := naming.Quote(y.Name) + " and " + naming.Quote(x.Name); !slices.Contains(pl.Overlaps, reverse) {
		pl.Overlaps = union(pl.Overlaps, naming.Quote(x.Name)+" and "+naming.Quote(y.Name))
	}
	if p.obstacle != nil {
		pl.Obstacles = addObstacle(pl.Obstacles, *p.obstacle)
	}
	lasting := func(x *site) *naming.Object { // a pointer that is declared in the loop, or in a callee, would promise too little
		inside := x.Via != nil && isLocal(x.Via) && (loops.innermost(f.place(x.Via.Entry)) == l || x.Instr.Loc().Ref("inlinedAt") != loopStart(x.loop).Ref("inlinedAt"))
		if x.Via != nil && x.origin != nil && (inside || p.obstacle != nil && p.obstacle.Kind == "repeats") {
			return x.origin
		}
		return x.Via
	}
	px, py := lasting(x), lasting(y)
	same := func(o *naming.Object) func(*naming.Object) bool {
		return func(old *naming.Object) bool { return o != nil && old.Name == o.Name }
	}
	chosen := func(o *naming.Object) bool { return slices.ContainsFunc(pl.pointers, same(o)) }
	choose := func(o *naming.Object) {
		if o != nil && !o.Restrict && !chosen(o) {
			pl.pointers = append(pl.pointers, o)
		}
	}
	holds := func(holder, member *naming.Object) bool {
		return holder != nil && member != nil && member.Via != nil && same(holder)(member.Via)
	}
	switch {
	case p.answer.Reason == alias.Source, isLocal(px) && chosen(px), isLocal(py) && chosen(py):
	case isLocal(px) && !px.Restrict && !holds(px, py):
		choose(px)
	case isLocal(py) && !py.Restrict && !holds(py, px):
		choose(py)
	default:
		if !holds(px, py) {
			choose(px)
		}
		if !holds(py, px) {
			choose(py)
		}
	}
}

func isLocal(o *naming.Object) bool {
	return o != nil && o.Whole && o.Entry.Kind() == "DILocalVariable"
}

// qualifiable reports whether restrict can be added to a pointer's declaration.
func (f *file) qualifiable(o *naming.Object) bool {
	return o.Whole && o.Entry != nil && o.Entry.Module() == f.names.Module && f.isUsers(f.place(o.Entry))
}

// try returns the outcomes with every plan carried out, or nil if there is nothing to try.
func (f *file) try(loops *sourceLoops, plans map[*Loop]*plan) (map[*Loop]*Outcome, error) {
	entries := map[int]*ir.Node{} // by where they are in the text
	for _, p := range plans {
		for _, o := range p.pointers {
			if f.qualifiable(o) {
				entries[int(o.Entry.Pos())] = o.Entry
			}
		}
	}
	if len(entries) == 0 {
		return nil, nil
	}
	var text, added strings.Builder
	copied := 0
	for _, at := range slices.Sorted(maps.Keys(entries)) {
		old, field := entries[at].Ref("type"), " type: "
		if old == nil {
			old, field = entries[at].Ref("baseType"), " baseType: "
		}
		qualified := f.names.Module.NewDistinct("") // only for its number
		fmt.Fprintf(&added, "%s = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: %s)\n", qualified, old)
		at += strings.Index(f.text[at:], field+old.String()) + len(field)
		text.WriteString(f.text[copied:at] + qualified.String())
		copied = at + len(old.String())
	}
	text.WriteString(f.text[copied:] + added.String())
	out, _, err := compile.Transform(f.unit.Source(), []byte(text.String()), f.options)
	if err != nil {
		return nil, err
	}
	o, err := observeBuild(f.unit, out)
	if err != nil {
		return nil, err
	}
	return f.outcomes(loops, o), nil
}

func (f *file) advise(p *plan) *HeldBack {
	h := &p.HeldBack
	h.Obstacles = worst(h.Obstacles)
	var declare, copies, steps []string
	for _, o := range p.pointers {
		need := Need{Name: o.Name}
		if f.qualifiable(o) && h.WouldGain != nil {
			name := o.Entry.Get("name").Str()
			need.Place, declare = f.sources.Find(f.place(o.Entry), name), union(declare, naming.Quote(name))
			if !strings.HasSuffix(o.Name, name) { // it is reached through an accessor
				need.Name += "." + name
			}
		} else {
			copies = append(copies, naming.Quote(o.Name))
		}
		h.Needs = append(h.Needs, need)
	}
	if declare != nil {
		steps = append(steps, "declare "+enumerate(declare)+" restrict")
	}
	if copies != nil {
		steps = append(steps, "reach the data of "+enumerate(copies)+" through restrict locals that are declared before the loop")
	}
	switch {
	case h.WouldGain == nil && h.Obstacles != nil:
		h.Advice = h.Obstacles[0].Advice
	default:
		h.Advice = "if they never overlap, " + cmp.Or(strings.Join(steps, ", and "), "reach each through a restrict local that is declared before the loop")
	}
	return h
}
