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
	var written *ir.Value
	if v.AddrIndex() >= 0 {
		if add(v.Addr(), fn.m.Layout.StoreSize(v.AccessType()), v.Op != ir.OpLoad); v.Op != ir.OpLoad {
			written = v.Addr()
		}
	} else if lib := fn.fixedEffects(v); lib != nil && lib.writes() {
		written = v.Args[0]
	}
	if holder, n := fn.writtenPointer(v, written), len(list); holder != nil {
		if add(holder, fn.m.Layout.PointerSize(), true); len(list) > n {
			list[n].site.flags = list[n].site.flags&^(siteNamed|siteField) | sitePointer
		}
	}
	return list
}

// writtenPointer returns the address of the undeclared restrict pointer that v
// writes through, since that counts as a write to the pointer too. It returns nil
// if the pointer is reached by name, or may have died since it was read.
func (fn *function) writtenPointer(v, written *ir.Value) *ir.Value {
	if written == nil {
		return nil
	}
	root, copies := fn.root(written), map[*variable]bool{}
	for ; fn.marks[root] != nil && fn.marks[root].kind == assigns; root = fn.root(root.Args[0]) {
		copies[fn.marks[root].variable] = true
	}
	if fn.marks[root] == nil || fn.isVariable(fn.root(root.Args[0].Addr())) {
		return nil
	}
	const limit = 2000 // instructions between the two
	seen, steps := map[*ir.Block]bool{}, 0
	for work := []*ir.Value{v.Prev()}; len(work) > 0; work = work[1:] {
		at, block := work[0], v.Block
		for ; at != nil && at != root; at, steps = at.Prev(), steps+1 {
			m := fn.marks[at]
			if m != nil && m.kind != reads && m.kind != declares && !copies[m.variable] || steps > limit ||
				m == nil && at.Op.IsCall() && !fn.keepsMemory(at) {
				return nil
			}
			block = at.Block
		}
		for _, pred := range fn.cfg.Preds(block) {
			if at == nil && !seen[pred] {
				seen[pred], work = true, append(work, pred.Last())
			}
		}
	}
	return root.Args[0].Addr()
}

// keepsMemory reports whether a call surely ends no object's life.
func (fn *function) keepsMemory(call *ir.Value) bool {
	return call.IsIntrinsic() && !call.IsLifetime() || fn.fixedEffects(call) != nil || fn.isArithmetic(call)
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
