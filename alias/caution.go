package alias

import (
	"slices"

	"fullrestrict/ir"
)

// This file holds all that the optimiser declines to conclude from the
// dialect's rule, because real programs break their promises in these ways and
// work under every other compiler:
//
//   - a block touches memory before its restrict pointer is assigned;
//   - a pointer in memory is assigned, as in double buffering (see version.go);
//   - the pointer that a restrict pointer was made from stays in use;
//   - another thread writes the memory while a call waits for it.

// Apart is like [Analysis.Alias], with the cautions that a pass must keep.
func (a *Analysis) Apart(x, y Access) Answer { return query{a: a, cautious: true}.accesses(x, y) }

// Separate reports whether restrict alone keeps all accesses with one profile
// apart from all with another, with the same cautions as [Analysis.Apart]. It
// relies only on the pointers that usable accepts, or on all if that is nil.
func (a *Analysis) Separate(x, y *Profile, usable func(*Object) bool) Answer {
	return query{a: a, cautious: true, usable: usable}.profiles(x, y)
}

// takesFacts reports whether an instruction is sure not to synchronise, and all its accesses are known.
func (a *Analysis) takesFacts(v *ir.Value) bool {
	return !a.Effects(v).Opaque && !v.IsVolatile() && !v.HasFlag("atomic")
}

// whyNotInForce explains why o's promise does not cover an instruction.
func (a *Analysis) whyNotInForce(o *Object, v *ir.Value) Answer {
	switch {
	case !v.Lists(o.Scope):
		return may(OutOfScope, o)
	case o.InRegister():
		return may(Unassigned, o)
	}
	answer := may(Reassigned, o)
	for _, p := range []Point{o.version, a.version(o.cell, v)} {
		if p.After != nil {
			answer.Blame = p.After
		}
	}
	for i := 0; answer.Blame == nil && o.cell != nil && i < len(a.CFG.Order); i++ {
		if writes := o.cell.writes[a.CFG.Order[i]]; len(writes) > 0 {
			answer.Blame = writes[0]
		}
	}
	return answer
}

// Lapsed returns an answer for each pointer in memory that a profile's accesses
// are based on, but that may have been assigned since it was read.
func (a *Analysis) Lapsed(p *Profile) (answers []Answer) {
	for _, way := range p.paths {
		for _, l := range way.links {
			if p.Covers(l.object) {
				continue
			}
			if answer := a.whyNotInForce(l.object, p.example); answer.Reason == Reassigned {
				answers = append(answers, answer)
			}
		}
	}
	return answers
}

// vouches reports whether p may count on another pointer being a different
// restrict object, though either may have been made from the other unseen. In
// memory, both keep their values for as long as they are in force. One in a
// register has no such bound, so p must have had its value before that one began.
func (a *Analysis) vouches(p, other *Object) bool {
	if p.InRegister() || other.InRegister() {
		return p.Decl == nil && p.version == Point{Block: a.Func.Entry()}
	}
	return true
}

// assigned reports whether a declared pointer has, at an instruction, the value
// that it is used with. In a register, that is once it has had its first
// assignment, or if it will have none in this execution of its block.
func (a *Analysis) assigned(o *Object, v *ir.Value) bool {
	if !o.InRegister() {
		return o.cell != nil && a.version(o.cell, v) == o.version
	}
	if o.IsParameter() || slices.ContainsFunc(o.Intrinsics, func(at *ir.Value) bool { return a.CFG.Precedes(at, v) }) && !a.mayInitialise(v) {
		return true
	}
	return !slices.ContainsFunc(o.Intrinsics, func(at *ir.Value) bool { return at == v || a.mayReach(v, at, o.Start) })
}

// mayInitialise reports whether an instruction writes a new object whose address gets
// out. C counts an initialiser as no access, so a pointer may still be aimed there later.
func (a *Analysis) mayInitialise(v *ir.Value) bool {
	return slices.ContainsFunc(a.Effects(v).Accesses, func(x Access) bool {
		return x.Write && x.Addr != nil && a.isFresh(Strip(x.Addr)) && a.captured(Strip(x.Addr))
	})
}

// sources lists what a restrict pointer was visibly made from.
type sources struct {
	objects []*Object
	roots   []*ir.Value
	copied  []*ir.Value // the addresses of the structs that it was copied out of
}

func (a *Analysis) findSources(o *Object) *sources {
	s := &sources{}
	var add func(value *ir.Value)
	add = func(value *ir.Value) {
		for _, way := range a.pathsOf(value) {
			for _, l := range way.links {
				if l.object != o && !slices.Contains(s.objects, l.object) {
					s.objects = append(s.objects, l.object)
				}
			}
			if !slices.Contains(s.roots, way.root) {
				s.roots = append(s.roots, way.root)
				for _, pointer := range castToInteger(way.root, 4) { // as in rounding an address up
					add(pointer)
				}
			}
		}
	}
	for _, v := range o.Intrinsics {
		if a.loadBehind(v) == nil {
			add(v.Args[0])
		}
	}
	if o.InRegister() {
		return s
	}
	if variable := Base(o.read.Addr); variable.Op == ir.OpGlobal {
		for initial := range a.m.Mentions(variable.Global) {
			s.roots = append(s.roots, initial.Value)
		}
	}
	for _, w := range a.pointerWriters() {
		if w.Op == ir.OpStore && a.looksSame(w.Addr(), o.read.Addr) {
			add(w.Args[0])
		} else if w.IsCopy() && a.alike.form(w.Args[0]).base == a.alike.form(o.read.Addr).base {
			s.copied = append(s.copied, w.Args[1])
		}
	}
	return s
}

// castToInteger returns the pointers that an inttoptr, or an integer, is computed from in a few steps.
func castToInteger(v *ir.Value, steps int) (pointers []*ir.Value) {
	if v.Op == ir.OpPtrToInt {
		return v.Args
	}
	for i := 0; i < len(v.Args) && steps > 0 && (v.Op == ir.OpIntToPtr || v.Op.IsBinary()); i++ {
		pointers = append(pointers, castToInteger(v.Args[i], steps-1)...)
	}
	return pointers
}

// pointerWriters returns the stores of pointers and the copies.
func (a *Analysis) pointerWriters() []*ir.Value {
	if a.pointerWrites == nil {
		a.pointerWrites = slices.DeleteFunc(append([]*ir.Value{}, a.writers...), func(w *ir.Value) bool {
			return !w.IsCopy() && (w.Op != ir.OpStore || !w.AccessType().IsPointer())
		})
	}
	return a.pointerWrites
}

// looksSame reports whether two addresses are written alike, but perhaps for an index.
func (a *Analysis) looksSame(x, y *ir.Value) bool {
	distance, stride, related := a.alike.form(x).minus(a.alike.form(y))
	return related && (distance == 0 || stride != 0 && distance%stride == 0)
}

// madeFrom reports whether y goes through what p was visibly made from, with no
// other restrict pointer in between. A noalias parameter is trusted as clang trusts it.
func (a *Analysis) madeFrom(p *Object, x *Profile, y side) bool {
	if p.IsParameter() {
		return false
	}
	if p.sources == nil {
		p.sources = a.findSources(p)
	}
	s := p.sources
	loadedFrom := func(addr *ir.Value) bool {
		return slices.ContainsFunc(s.roots, func(root *ir.Value) bool { return root.Op == ir.OpLoad && a.looksSame(root.Addr(), addr) }) ||
			slices.ContainsFunc(s.copied, func(from *ir.Value) bool { return a.alike.form(from).base == a.alike.form(addr).base })
	}
	for _, l := range y.links {
		if slices.Contains(s.objects, l.object) || !l.object.InRegister() && loadedFrom(l.object.read.Addr) {
			return true
		}
		if !l.stale && x.Covers(l.object) && y.Covers(l.object) {
			return false
		}
	}
	if y.root == nil {
		return false
	}
	return y.root.Op == ir.OpLoad && loadedFrom(y.root.Addr()) || slices.ContainsFunc(s.roots, func(root *ir.Value) bool {
		return root.IsUnknownProvenance() || root.Op != ir.OpNull && a.alike.of(root).value == a.alike.of(y.root).value && (root == y.root || !a.isFresh(root))
	})
}
