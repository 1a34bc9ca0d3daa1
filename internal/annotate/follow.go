package annotate

import (
	"strings"

	"fullrestrict/ir"
)

// A place is what an address points to: some bytes into an object of a known
// source type. The zero place is unknown.
type place struct {
	typ    *ctype
	offset int64
	// entry is the debug entry of the variable or the member that the object is, or nil.
	entry *ir.Node
	// sure is set if the object is a whole variable, or was selected for this very
	// address. Otherwise a cast, which opaque pointers hide, may have come between.
	sure bool
}

// follower follows source types from variables through the instructions of one function.
type follower struct {
	*types
	places map[*ir.Value]place
}

// placeOf returns what an address points to.
func (fl *follower) placeOf(v *ir.Value) place {
	p, known := fl.places[v]
	if !known && v.Type.IsPointer() {
		fl.places[v] = place{} // for cycles
		p = fl.derive(v)
		fl.places[v] = p
	}
	return p
}

func (fl *follower) derive(v *ir.Value) place {
	switch v.Op {
	case ir.OpGlobal:
		return fl.global(v.Global)
	case ir.OpBitcast, ir.OpAddrSpaceCast:
		return fl.placeOf(v.Args[0])
	case ir.OpGEP:
		return fl.index(v)
	case ir.OpLoad:
		return fl.pointee(fl.narrow(fl.placeOf(v.Addr()), v.Type).typ)
	case ir.OpPhi:
		return fl.common(v.Args)
	case ir.OpSelect:
		return fl.common(v.Args[1:])
	}
	if f := v.CalledFunc(); f != nil {
		if strings.HasPrefix(f.Name, "llvm.threadlocal.address") {
			return fl.placeOf(v.Args[0])
		}
		return fl.pointee(fl.of(f.Subprogram().Ref("type").Ref("types").At(0).Node))
	}
	return place{}
}

// pointee returns the place that a pointer of type t points to.
func (fl *follower) pointee(t *ctype) place {
	if t == nil || t.kind != pointer {
		return place{}
	}
	return place{typ: fl.target(t)}
}

func (fl *follower) global(g *ir.Global) place {
	if !g.IsVariable() {
		return place{}
	}
	if entry := g.Meta.Get("dbg"); entry != nil && len(entry.Ref("expr").Fields()) == 0 {
		return place{typ: fl.of(entry.Ref("var").Ref("type")), entry: entry.Ref("var"), sure: true}
	}
	p := fl.pointee(fl.of(fl.dictionary.pointerTo(g)))
	p.sure = true
	return p
}

// common returns the place that all the addresses agree on, null apart.
func (fl *follower) common(addresses []*ir.Value) (p place) {
	for _, v := range addresses {
		if v.Op == ir.OpNull {
			continue
		}
		q := fl.placeOf(v)
		if q.typ == nil || p.typ != nil && (q.typ != p.typ || q.offset != p.offset) {
			return place{}
		}
		p = place{typ: q.typ, offset: q.offset}
	}
	return p
}

// index follows a getelementptr.
func (fl *follower) index(gep *ir.Value) place {
	p := fl.placeOf(gep.Args[0])
	// Clang steps to a base class in bytes, and splits a struct for a call by way of a type without a name.
	if literal := gep.Elem.Kind == ir.KindStruct && gep.Elem.Name == ""; literal || gep.Elem == ir.I8 {
		offset, constant := fl.m.Layout.ConstantOffset(gep)
		if !constant || p.typ == nil {
			return place{}
		}
		p.offset, p.sure = p.offset+offset, p.sure || literal
		return p
	}
	steps, _ := fl.m.Layout.Steps(gep)
	if len(steps) == 0 {
		return place{}
	}
	for _, step := range steps {
		if step.In != nil && step.In.Kind == ir.KindStruct { // one element of an array is like any other
			p.offset += step.Offset
		}
		if p = fl.narrow(p, step.To); p.typ == nil {
			p = place{typ: fl.named(step.To)}
		}
		p.sure = true
	}
	return p
}

// narrow returns the object that starts at p and that the IR type stands for.
func (ts *types) narrow(p place, want *ir.Type) place {
	return ts.find(p, func(t *ctype) bool { return ts.fits(t, want) })
}

// find returns the outermost object that starts at p and whose type is accepted.
func (ts *types) find(p place, accept func(*ctype) bool) place {
	t := p.typ
	switch {
	case t == nil || p.offset < 0:
		return place{}
	case p.offset == 0 && accept(t):
		return p
	case t.kind == array && (p.offset == 0 || t.elem.size > 0 && (p.offset < t.size || t.count == 0)):
		return ts.find(place{t.elem, p.offset % max(t.elem.size, 1), p.entry, p.sure}, accept)
	}
	for _, f := range ts.fields(t) { // empty members may share an offset with others
		if within := p.offset - f.offset; within == 0 || within > 0 && (within < f.typ.size || f.typ.kind == array && f.typ.count == 0) {
			if found := ts.find(place{f.typ, within, f.node, p.sure}, accept); found.typ != nil {
				return found
			}
		}
	}
	return place{}
}

// restrictAt returns the restrict pointer that a load reads, if it reads one.
func (fl *follower) restrictAt(load *ir.Value) (place, bool) {
	if !load.IsSimple() || !load.Type.IsPointer() {
		return place{}, false
	}
	whole := fl.placeOf(load.Addr())
	p := fl.narrow(whole, load.Type)
	return p, p.typ != nil && p.typ.restrict && (p.sure || p.typ == whole.typ)
}

// base returns the value that an address is an offset from.
func base(v *ir.Value) *ir.Value {
	for v.Op == ir.OpGEP || v.Op == ir.OpBitcast || v.Op == ir.OpAddrSpaceCast {
		v = v.Args[0]
	}
	return v
}
