package alias

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

// A holder is a struct, or a named variable, that an address was selected from.
type holder struct {
	at  *form
	typ *ir.Type
}

// outermost returns the largest struct that an address is visibly a member of, at any depth.
func (a *Analysis) outermost(addr *ir.Value) holder {
	h, known := a.holders[addr]
	if !known {
		h = a.findOutermost(addr)
		a.holders[addr] = h
	}
	return h
}

func (a *Analysis) findOutermost(addr *ir.Value) (h holder) {
	for v := through(addr); ; v = through(v.Args[0]) {
		switch {
		case v.Op == ir.OpAlloca:
			return holder{a.folded.form(v), v.Elem}
		case isVariable(v):
			return holder{a.folded.form(v), v.Global.Elem}
		case v.Op != ir.OpGEP || !v.Type.IsPointer():
			return h
		}
		steps, _ := a.m.Layout.Steps(v)
		if len(steps) == 0 {
			return h
		}
		if v.Elem.Kind == ir.KindStruct && len(steps) > 1 {
			at := *a.folded.form(v.Args[0])
			at.terms = slices.Clone(at.terms)
			a.folded.addStep(&at, steps[0], v.Type)
			h = holder{&at, v.Elem}
		}
		// A step to another element leaves the object. A step in bytes may lead to a base class.
		if steps[0].Stride != 0 || steps[0].Offset != 0 && v.Elem != ir.I8 {
			return h
		}
	}
}

// offsetIn returns where an address lies in a holder. It reports whether that is known, and whether it lies inside at all.
func (a *Analysis) offsetIn(h holder, addr *ir.Value) (offset int64, exact, inside bool) {
	offset, stride, related := a.folded.form(addr).minus(h.at)
	if related && stride == 0 {
		return offset, true, offset >= 0 && offset < a.m.Layout.Size(h.typ)
	}
	own := a.outermost(addr)
	if !related || own.typ == nil {
		return 0, false, false
	}
	offset, stride, _ = own.at.minus(h.at)
	return 0, false, stride == 0 && offset >= 0 && offset+a.m.Layout.Size(own.typ) <= a.m.Layout.Size(h.typ)
}

// inHolder reports whether an access is to a scalar or a pointer field of the
// object that holds a restrict pointer. Arrays and unions do not count, since a
// pointer may well point into a buffer beside it, unless the access is to another restrict pointer.
func (a *Analysis) inHolder(restrict *ir.Value, x Access, toRestrict bool) bool {
	if restrict.Meta.Get(ir.MetaCyclic) != nil || x.Addr == nil || x.Size <= 0 || a.folded.form(x.Addr).base != a.folded.form(restrict.PAddr()).base {
		return false
	}
	for _, h := range []holder{a.outermost(restrict.PAddr()), a.outermost(x.Addr)} {
		if h.typ == nil {
			continue
		}
		pointer, pointerExact, holds := a.offsetIn(h, restrict.PAddr())
		offset, exact, inside := a.offsetIn(h, x.Addr)
		if !holds || !inside {
			continue
		}
		if toRestrict {
			return true
		}
		parent, size, ok := a.fieldAt(h.typ, offset, x.Size)
		beside := size == a.m.Layout.Size(h.typ) || pointerExact && pointer >= parent && pointer < parent+size
		if exact && ok && (beside || restrict.Meta.Get(ir.MetaRecord) == nil) {
			return true
		}
	}
	return false
}

// fieldAt reports whether some bytes of a struct lie in one scalar field, and returns the bytes of the struct just around it.
func (a *Analysis) fieldAt(t *ir.Type, offset, size int64) (parent, parentSize int64, ok bool) {
	layout := a.m.Layout
	var start int64
	for t.Kind == ir.KindStruct && t.Name != "" && !strings.HasPrefix(ir.Unquote(t.Name), "union.") {
		parent, parentSize = start, layout.Size(t)
		i := int64(len(t.Fields)) - 1
		for i >= 0 && parent+layout.Offset(t, i) > offset {
			i--
		}
		if i < 0 {
			break
		}
		start, t = parent+layout.Offset(t, i), t.Fields[i]
	}
	return parent, parentSize, parentSize > 0 && !t.IsAggregate() && t.Kind != ir.KindVector && offset+size <= start+layout.StoreSize(t)
}
