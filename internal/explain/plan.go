package explain

// This file picks, for each loop, the pointers that restrict might free it with.

import (
	"cmp"
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

// A plan is what might free one loop.
type plan struct {
	HeldBack
	// fewest holds the pointers that should do, all every one that is involved and can be declared restrict,
	// and locals those that would do if the loop had copies of its own.
	fewest, all, locals []pointer
	// split holds the pointers through which the loop reaches data at unknown distances.
	split []string
	// outer is set if the loop has loops in it.
	outer bool
}

// A pointer is one that is to be declared restrict, or copied into a restrict local before the loop.
type pointer struct {
	*naming.Object
	copied bool
	// capture is the member of a lambda that refers to it, whose type follows its own.
	capture *ir.Node
	// access is one through it, and shape tells it from the other elements of an array.
	access accessID
	shape  string
}

// is reports whether two pointers are one.
func (p pointer) is(q pointer) bool {
	return p.Object != nil && q.Object != nil && p.Name == q.Name && p.Entry == q.Entry &&
		p.copied == q.copied && (!p.copied || !strings.Contains(p.Name, "[]") || p.shape == q.shape)
}

func (p pointer) in(list []pointer) bool { return slices.ContainsFunc(list, p.is) }

// open reports whether there is such a pointer, and a promise can be added for it.
func (p pointer) open() bool {
	return p.Object != nil && !p.IsThis() && (p.copied && p.shape != "" || !p.copied && !p.Restrict)
}

// suffices reports whether its promise would cover any other access.
func (p pointer) suffices() bool { return p.open() && (p.copied || isLocal(p.Object)) }

// holds reports whether another pointer is stored in what p points to.
func (p pointer) holds(member pointer) bool {
	return p.Object != nil && member.Object != nil && member.Via != nil && member.Via.Name == p.Name && member.Via.Entry == p.Entry
}

func with(list []pointer, p pointer) []pointer {
	if p.open() && !p.in(list) {
		return append(list, p)
	}
	return list
}

func isLocal(o *naming.Object) bool {
	return o != nil && o.Whole && o.Entry.Kind() == "DILocalVariable"
}

// qualifiable reports whether restrict can be added to a pointer's declaration.
// Not every clang heeds it on a member function, so this is left out.
func (f *file) qualifiable(o *naming.Object) bool {
	return o != nil && o.IsPointer() && !o.IsThis() && o.Captured() == nil && o.Entry.Module() == f.names.Module && f.isUsers(f.place(o.Entry)) &&
		o.Entry.Ref("scope").Get("tag").Text != "DW_TAG_union_type"
}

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
			at := p.x
			if inner == p.x {
				at = p.y
			}
			l := loops.byStart[at.loopPlace]
			if l == nil {
				continue
			}
			if plans[l] == nil {
				plans[l] = &plan{outer: len(at.loop.Children) > 0}
			}
			x, y := p.x, p.y
			if !x.Write {
				x, y = y, x
			}
			if p.unknownDistance {
				plans[l].part(p, x, y, f.pointerOf(x, at, loops), f.pointerOf(y, at, loops))
				continue
			}
			plans[l].note(p, x, y)
			plans[l].choose(p, f.pointerOf(x, at, loops), f.pointerOf(y, at, loops))
			plans[l].cover(f.copyOf(x, x.Via, at), f.copyOf(y, y.Via, at))
		}
	}
	return plans
}

// pointerOf returns the pointer whose promise would cover a site for the whole of the loop that another is in.
func (f *file) pointerOf(x, at *site, loops *sourceLoops) pointer {
	// A pointer that is declared in the loop, or in a callee, would promise too little.
	lasts := func(o *naming.Object) bool {
		return !isLocal(o) || loops.innermost(f.place(o.Entry)) != loops.byStart[at.loopPlace]
	}
	inlined := isLocal(x.Via) && naming.Subprogram(x.Via.Entry).Pos() != x.function
	o := cmp.Or(x.origin, x.Via)
	switch captured := x.Via.Captured(); {
	case captured != nil && lasts(captured) && !x.Via.Whole && !captured.Restrict && f.qualifiable(captured):
		return pointer{Object: captured, capture: x.Via.Entry}
	case captured != nil && lasts(captured):
		o = captured
	case lasts(x.Via) && !inlined:
		o = x.Via
	case x.outer != nil && lasts(x.outer):
		o = x.outer
	}
	if o == nil || o.Restrict || f.qualifiable(o) {
		return pointer{Object: o}
	}
	return f.copyOf(x, o, at)
}

// copyOf returns a site's pointer as one to copy before the loop that another site is in.
// It has no shape if it is another pointer in each iteration.
func (f *file) copyOf(x *site, o *naming.Object, at *site) pointer {
	p := pointer{Object: o, copied: true, access: x.id}
	if !slices.Contains(x.variesIn, at.loop) {
		p.shape = x.shape
	}
	return p
}

// note records that a write and another access may overlap.
func (pl *plan) note(p *pair, x, y *site) {
	overlap, reverse := naming.Quote(x.Name)+" and "+naming.Quote(y.Name), naming.Quote(y.Name)+" and "+naming.Quote(x.Name)
	if array, found := strings.CutSuffix(x.pointer().Name, "[]"); x.Name == y.Name && found {
		overlap = "the data of two elements of " + naming.Quote(array)
	} else if x.Via != nil && x.Via.Name == y.Name {
		overlap += " itself"
	} else if x.Name == y.Name {
		overlap = naming.Quote(x.Name) + " and another " + naming.Quote(x.Name)
	}
	if !slices.Contains(pl.Overlaps, reverse) {
		pl.Overlaps = union(pl.Overlaps, overlap)
	}
	if p.obstacle != nil {
		pl.Obstacles = addObstacle(pl.Obstacles, *p.obstacle)
	}
}

// part keeps apart two accesses to one array. Restrict does that only if each has a local of its own.
func (pl *plan) part(p *pair, x, y *site, px, py pointer) {
	pl.split = union(pl.split, naming.Quote(x.pointer().Name), naming.Quote(y.pointer().Name))
	if px.Object == x.Via && py.Object == y.Via && isLocal(x.Via) && isLocal(y.Via) && !px.copied && !py.copied && !px.is(py) {
		pl.note(p, x, y)
		pl.fewest = with(with(pl.fewest, px), py)
	}
}

// choose keeps one more pair apart, of which x is written. One restrict local or
// parameter is enough for that, while members and globals must both be restrict.
func (pl *plan) choose(p *pair, x, y pointer) {
	for _, each := range []pointer{x, y} {
		if !each.copied {
			pl.all = with(pl.all, each)
		}
	}
	switch {
	case p.answer.Reason == alias.Source, x.suffices() && x.in(pl.fewest), y.suffices() && y.in(pl.fewest):
	case x.suffices() && !x.holds(y):
		pl.fewest = with(pl.fewest, x)
	case y.suffices() && !y.holds(x):
		pl.fewest = with(pl.fewest, y)
	default:
		if !x.holds(y) {
			pl.fewest = with(pl.fewest, x)
		}
		if !y.holds(x) {
			pl.fewest = with(pl.fewest, y)
		}
	}
}

// cover keeps one more pair apart by copies alone.
func (pl *plan) cover(x, y pointer) {
	switch {
	case x.in(pl.locals) || y.in(pl.locals):
	case x.open():
		pl.locals = with(pl.locals, x)
	default:
		pl.locals = with(pl.locals, y)
	}
}
