package sanitize

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

// An access is a check of some bytes of a known size.
type access struct {
	at      *ir.Value // the instruction that makes it
	address *ir.Value
	site    site
}

// maxAccess bounds the size in a site.
const maxAccess = 1 << 31

// findPrivate finds the allocas that only their own function's loads and stores
// reach, by name. No restrict pointer can point into one.
func (fn *function) findPrivate() {
	fn.private = map[*ir.Value]bool{}
	for v := range fn.Instrs() {
		if v.Op == ir.OpAlloca && fn.staysPrivate(v) {
			fn.private[v] = true
		}
	}
}

func (fn *function) staysPrivate(pointer *ir.Value) bool {
	return !slices.ContainsFunc(pointer.Uses(), func(u ir.Use) bool {
		switch v := u.User; {
		case v.IsDebug():
			return false
		case v.Op == ir.OpGEP || v.Op == ir.OpBitcast:
			return !fn.staysPrivate(v)
		case fn.input == stockIR && (v.IsLifetime() || hasFacts(v)):
			return true
		default:
			return v.AddrIndex() != int(u.Index) && !v.IsLifetime() && !v.IsMemIntrinsic()
		}
	})
}

// accessSite returns the site of an access that v makes through a pointer.
func (fn *function) accessSite(v, pointer *ir.Value, write bool) site {
	s := site{place: fn.placeOf(fn.Func, v), table: fn.facts(v)}
	if write {
		s.flags |= siteWrite
	}
	if fn.input != dialect {
		return s
	}
	if fn.small {
		s.flags |= siteSmall
	}
	if fn.reads {
		s.flags |= siteOwn
	}
	if fn.isVariable(fn.root(pointer)) {
		s.flags |= siteNamed
	} else if v.AddrIndex() >= 0 && fn.isField(pointer, v.AccessType()) || v.Op == ir.OpLoad && slices.ContainsFunc(v.Uses(), fn.readsRestrict) {
		s.flags |= siteField
	}
	return s
}

func (fn *function) readsRestrict(u ir.Use) bool {
	return fn.marks[u.User] != nil && fn.marks[u.User].kind == reads
}

// accessesOf returns the checks that an instruction needs, if their sizes are constant.
func (fn *function) accessesOf(v *ir.Value) (list []access) {
	add := func(pointer *ir.Value, size int64, write bool) {
		root := fn.root(pointer)
		constant := root.Op == ir.OpGlobal && root.Global.Is("constant")
		if size == 0 || size >= maxAccess || pointer.Type.AddrSpace != 0 || fn.private[root] || constant || write && fn.initialisers[v] {
			return
		}
		s := fn.accessSite(v, pointer, write)
		s.size = size
		list = append(list, access{v, pointer, s})
	}
	if lib := fn.fixedEffects(v); lib != nil {
		for _, e := range lib.effects {
			add(v.Args[e.arg], v.Args[lib.count].Int, e.write)
		}
		for i := range list {
			list[i].site.name = reportedName(v)
		}
	} else if v.Op.IsCall() {
		for i, arg := range v.CallArgs() {
			if arg.Type.IsPointer() {
				if t := fn.m.AttrType(fn.m.ArgAttrs(v, i), "byval"); t != nil {
					add(arg, fn.m.Layout.Size(t), false)
				}
			}
		}
	}
	if v.AddrIndex() < 0 {
		return list
	}
	add(v.Addr(), fn.m.Layout.StoreSize(v.AccessType()), v.Op != ir.OpLoad)
	if holder := fn.writtenPointer(v); holder != nil && len(list) == 1 {
		if add(holder, fn.m.Layout.PointerSize(), true); len(list) == 2 {
			list[1].site.flags = list[1].site.flags&^(siteNamed|siteField) | sitePointer
		}
	}
	return list
}

// writtenPointer returns the address of the restrict pointer that v writes
// through, since that counts as a write to the pointer too. It returns nil if the
// pointer may have died since it was read, or is reached by name.
func (fn *function) writtenPointer(v *ir.Value) *ir.Value {
	root := fn.root(v.Addr())
	if m := fn.marks[root]; v.Op == ir.OpLoad || m == nil || m.kind != reads || root.Block != v.Block {
		return nil
	}
	for between := root; between != v; between = between.Next() {
		if between == nil || between.Op.IsCall() && (!between.IsIntrinsic() || between.IsLifetime()) {
			return nil
		}
	}
	if holder := root.Args[0].Addr(); !fn.isVariable(fn.root(holder)) {
		return holder
	}
	return nil
}

// isField reports whether an address selects a scalar member of the given type.
func (fn *function) isField(address *ir.Value, t *ir.Type) bool {
	if address = address.StripCasts(); address.Op != ir.OpGEP {
		return false
	}
	steps, ok := fn.m.Layout.Steps(address)
	if !ok || len(steps) < 2 {
		return false
	}
	last := steps[len(steps)-1]
	return last.In.Kind == ir.KindStruct && !isUnion(last.In) && !last.To.IsAggregate() && (last.To == t || last.To.IsPointer() && t.IsPointer())
}

func isUnion(t *ir.Type) bool { return strings.HasPrefix(ir.Unquote(t.Name), "union.") }

// holderOf describes the outermost struct from which an address was reached by
// member selection: its size, the address's offset in it, and a table of the
// ranges that its scalar fields fill. The size is 0 if there is no such struct.
// With record, the fields of member structs count only if those hold the address.
func (fn *function) holderOf(address *ir.Value, record bool) (size, offset int64, fields *ir.Value) {
	var holder *ir.Type
	inner := int64(0)
walk:
	for address = address.StripCasts(); address.Op == ir.OpGEP; address = address.Args[0].StripCasts() {
		steps, _ := fn.m.Layout.Steps(address)
		for _, step := range slices.Backward(steps) {
			if step.Stride != 0 || step.In == nil && step.Offset != 0 {
				break walk
			}
			if inner += step.Offset; step.In != nil && step.In.Kind == ir.KindStruct {
				holder, offset = step.In, inner
			}
		}
	}
	if holder == nil || fn.m.Layout.Size(holder) >= maxAccess {
		return 0, 0, nil
	}
	around := int64(-1)
	if record {
		around = offset
	}
	var bounds []*ir.Value
	for _, bound := range fn.scalarRanges(holder, 0, around, nil) {
		bounds = append(bounds, fn.u32(bound))
	}
	return fn.m.Layout.Size(holder), offset, fn.record(append(bounds, fn.u32(0), fn.u32(0))...)
}

// scalarRanges appends the start and the end of each run of scalar fields in a value of type t at an offset.
// Arrays of pointers count as well. Unless around is -1, only the structs around that offset do.
func (p *program) scalarRanges(t *ir.Type, offset, around int64, bounds []int64) []int64 {
	switch end := offset + p.m.Layout.Size(t); {
	case t.Kind == ir.KindArray && (!t.Elem.IsPointer() || t.Len == 0) || isUnion(t):
	case t.Kind == ir.KindStruct && around >= 0 && (around < offset || around >= end):
	case t.Kind == ir.KindStruct:
		for i, field := range t.Fields {
			bounds = p.scalarRanges(field, offset+p.m.Layout.Offset(t, int64(i)), around, bounds)
		}
	case len(bounds) > 0 && bounds[len(bounds)-1] == offset:
		bounds[len(bounds)-1] = end
	default:
		bounds = append(bounds, offset, end)
	}
	return bounds
}

// checkNow checks an access where it stands.
func (fn *function) checkNow(a access) {
	fn.call(ir.Before(a.at), rtAccess, fn.site(a.site), fn.origin(a.address), a.address, fn.int(a.site.size))
}
