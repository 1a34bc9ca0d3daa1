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
	// pointers holds the fewest that should do, and all every plain one that is involved.
	pointers, all []*naming.Object
	// split holds the pointers through which the loop reaches data at unknown distances.
	split []string
	tried *Outcome // nil until then
}

func (f *file) explainLoops(loops *sourceLoops, before, after *observation) error {
	clang, ours := f.outcomes(loops, before), f.outcomes(loops, after)
	plans := f.plans(loops)
	for _, l := range loops.all {
		l.Clang, l.Ours = *clang[l], *ours[l]
		l.Gains, l.Losses = l.Ours.gainsOver(l.Clang), l.Ours.lossesFrom(l.Clang)
	}
	if err := f.try(loops, plans); err != nil {
		return err
	}
	bolder := map[*Loop]*plan{}
	for l, p := range plans {
		untried := func(o *naming.Object) bool {
			return !slices.ContainsFunc(p.pointers, func(tried *naming.Object) bool { return tried.Entry == o.Entry })
		}
		if (p.WouldGain == nil || p.tried.suffers()) && slices.ContainsFunc(p.all, untried) {
			bolder[l] = &plan{HeldBack: p.HeldBack, pointers: p.all}
		}
	}
	if err := f.try(loops, bolder); err != nil {
		return err
	}
	for l, p := range plans {
		if b := bolder[l]; b != nil && b.WouldGain != nil && (p.WouldGain == nil || !b.tried.suffers()) {
			p = b
		}
		switch {
		case p.Overlaps != nil && (p.WouldGain != nil || l.Ours.suffers() && !p.blameless()):
			l.HeldBack = f.advise(p)
		case l.Ours.OverlapChecks > 0:
			l.HeldBack = &HeldBack{Overlaps: []string{"two parts of the data of " + enumerate(p.split)},
				Advice: "if they never do, reach each part through a restrict local of its own"}
		}
	}
	f.report.Loops = loops.all
	return nil
}

// blameless reports whether a trial has shown that the overlaps are not what keeps a loop from
// being vectorised: it gained nothing, though LLVM no longer blames aliasing or had every promise.
func (p *plan) blameless() bool {
	isParameter := func(o *naming.Object) bool { return isLocal(o) && o.Entry.Get("arg").Int() > 0 }
	return p.tried != nil && p.tried.OverlapChecks == 0 && p.WouldGain == nil &&
		(!p.tried.suffers() || p.Obstacles == nil && !slices.ContainsFunc(p.pointers, func(o *naming.Object) bool { return !isParameter(o) }))
}

// suffers reports whether LLVM itself has shown that aliasing costs the loop.
func (o Outcome) suffers() bool { return o.OverlapChecks > 0 || o.aliasing }

// plans returns a plan for each loop in which two objects may overlap.
func (f *file) plans(loops *sourceLoops) map[*Loop]*plan {
	plans := map[*Loop]*plan{}
	for _, s := range slices.Concat(f.actual, f.plain) {
		for _, p := range s.pairs {
			inner := p.inner()
			if p.relation != MayAlias && !p.unknownDistance || inner == nil || p.x.loop != p.y.loop && p.x.loop.Parent != p.y.loop && p.y.loop.Parent != p.x.loop {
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
	if p.unknownDistance {
		pl.split = union(pl.split, naming.Quote(x.pointer().Name))
		return
	}
	if !x.Write {
		x, y = y, x
	}
	if reverse := naming.Quote(y.Name) + " and " + naming.Quote(x.Name); !slices.Contains(pl.Overlaps, reverse) {
		pl.Overlaps = union(pl.Overlaps, naming.Quote(x.Name)+" and "+naming.Quote(y.Name))
	}
	if p.obstacle != nil {
		pl.Obstacles = addObstacle(pl.Obstacles, *p.obstacle)
	}
	// A pointer that is declared in the loop, or in a callee, would promise too little.
	lasts := func(o *naming.Object) bool { return !isLocal(o) || loops.innermost(f.place(o.Entry)) != l }
	lasting := func(x *site) *naming.Object {
		inlined := x.Instr.Loc().Ref("inlinedAt") != loopStart(x.loop).Ref("inlinedAt")
		switch {
		case lasts(x.Via) && !(inlined && isLocal(x.Via)):
			return x.Via
		case x.outer != nil && lasts(x.outer):
			return x.outer
		}
		return cmp.Or(x.origin, x.Via)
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
	for _, o := range []*naming.Object{px, py} {
		if o != nil && !o.Restrict && f.qualifiable(o) && !slices.ContainsFunc(pl.all, same(o)) {
			pl.all = append(pl.all, o)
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

// try carries out all the plans at once, and notes in each what its loop gained.
func (f *file) try(loops *sourceLoops, plans map[*Loop]*plan) error {
	entries := map[*ir.Node]bool{}
	for _, p := range plans {
		for _, o := range p.pointers {
			if f.qualifiable(o) {
				entries[o.Entry] = true
			}
		}
	}
	if len(entries) == 0 {
		return nil
	}
	out, _, err := compile.Transform(f.unit.Source(), f.withRestrict(entries), f.options)
	if err != nil {
		return err
	}
	o, err := observeBuild(f.unit, out)
	if err != nil {
		return err
	}
	tried := f.outcomes(loops, o)
	for l, p := range plans {
		if slices.ContainsFunc(p.pointers, f.qualifiable) {
			p.tried, p.WouldGain = tried[l], tried[l].gainsOver(l.Ours)
		}
	}
	return nil
}

// withRestrict returns the IR that clang would write if some variables and members were declared restrict.
func (f *file) withRestrict(entries map[*ir.Node]bool) []byte {
	type edit struct {
		at       int
		old, now string
	}
	var edits []edit
	replace := func(from ir.Pos, old, now string) {
		edits = append(edits, edit{int(from) + strings.Index(f.text[from:], old), old, now})
	}
	var added []byte
	for _, entry := range slices.SortedFunc(maps.Keys(entries), func(x, y *ir.Node) int { return x.ID() - y.ID() }) {
		field := "type"
		if entry.Ref(field) == nil {
			field = "baseType"
		}
		old, qualified := entry.Ref(field), f.names.Module.NewDistinct("") // only for its number
		added = fmt.Appendf(added, "%s = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: %s)\n", qualified, old)
		replace(entry.Pos(), fmt.Sprintf(" %s: %s", field, old), fmt.Sprintf(" %s: %s", field, qualified))
	}
	for _, fn := range f.names.Module.Funcs {
		for i, param := range fn.Params {
			if o := f.names.Pointer(fn, param); o != nil && entries[o.Entry] && o.Entry.Get("arg").Int() > 0 && param.Name != "" {
				end := ","
				if i == len(fn.Params)-1 && !fn.Elem.Variadic {
					end = ")"
				}
				replace(fn.Pos, " %"+param.Name+end, " noalias %"+param.Name+end)
			}
		}
	}
	slices.SortFunc(edits, func(x, y edit) int { return x.at - y.at })
	var text []byte
	copied := 0
	for _, e := range edits {
		text, copied = append(append(text, f.text[copied:e.at]...), e.now...), e.at+len(e.old)
	}
	return slices.Concat(text, []byte(f.text[copied:]), added)
}

func (f *file) advise(p *plan) *HeldBack {
	h := &p.HeldBack
	h.Obstacles = worst(h.Obstacles)
	var declare, copies, futile, steps []string
	for _, o := range p.pointers {
		need, name := Need{Name: o.Name}, o.Entry.Get("name").Str()
		switch {
		case f.qualifiable(o) && h.WouldGain != nil:
			need.Place, declare = f.sources.Find(f.place(o.Entry), name), union(declare, naming.Quote(name))
			if !strings.HasSuffix(o.Name, name) { // it is reached through an accessor
				need.Name += "." + name
			}
		case f.qualifiable(o) && isLocal(o):
			futile = append(futile, naming.Quote(o.Name))
		default:
			copies = append(copies, naming.Quote(o.Name))
		}
		if need.Place.Line == 0 || !slices.ContainsFunc(h.Needs, func(old Need) bool { return old.Place == need.Place }) {
			h.Needs = append(h.Needs, need)
		}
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
	case futile != nil && steps == nil:
		h.Advice = "restrict on " + enumerate(futile) + " was tried, and is not enough: move the loop into a function whose pointer parameters are all restrict"
	default:
		h.Advice = "if they never overlap, " + cmp.Or(strings.Join(steps, ", and "), "reach each through a restrict local that is declared before the loop")
	}
	return h
}
