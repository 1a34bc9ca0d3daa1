package sanitize

import (
	"slices"
	"strconv"
	"strings"

	"fullrestrict/ir"
)

// Every pointer has an origin, an i64 that says which promises it is based on.
// Address arithmetic keeps an origin, so only a pointer's root has one of its
// own. It is computed just after the root, and only if something asks for it.

// derivedFrom returns the pointer that v is an offset or a cast of, or nil.
func (fn *function) derivedFrom(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpGEP, ir.OpBitcast, ir.OpAddrSpaceCast:
		if v.Args[0].Type.IsPointer() {
			return v.Args[0]
		}
	case ir.OpFreeze:
		if fn.marks[v] == nil {
			return v.Args[0]
		}
	case ir.OpCall:
		if isIntrinsic(v, "llvm.ptrmask", "llvm.launder.invariant.group", "llvm.strip.invariant.group",
			"llvm.threadlocal.address", "llvm.ptr.annotation") {
			return v.Args[0]
		}
	}
	return nil
}

func isIntrinsic(v *ir.Value, prefixes ...string) bool {
	return v.IsIntrinsic() && slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(v.Callee().Global.Name, p) })
}

// root returns the value that v has its origin from.
func (fn *function) root(v *ir.Value) *ir.Value {
	for {
		if from := fn.derivedFrom(v); from != nil {
			v = from
		} else if root := fn.merged[v]; root != nil {
			return root
		} else {
			return v
		}
	}
}

// mergeRoots finds the phis and selects whose operands all have one root, such as a cursor in a loop.
func (fn *function) mergeRoots() {
	var merges []*ir.Value
	for _, b := range fn.cfg.Order {
		for v := range b.Instrs() {
			if (v.Op == ir.OpPhi || v.Op == ir.OpSelect) && v.Type.IsPointer() {
				merges = append(merges, v)
			}
		}
	}
	fn.merged = map[*ir.Value]*ir.Value{}
	for changed := true; changed; {
		changed = false
		for _, v := range merges {
			var common *ir.Value
			for _, arg := range v.Args {
				root := fn.root(arg)
				unvisited := (root.Op == ir.OpPhi || root.Op == ir.OpSelect) && fn.merged[root] == nil
				if !arg.Type.IsPointer() || unvisited || root == common {
					continue
				}
				if common != nil {
					common = v
					break
				}
				common = root
			}
			if common == nil {
				common = v
			}
			if fn.merged[v] != v && fn.merged[v] != common {
				fn.merged[v], changed = common, true
			}
		}
	}
}

// isVariable reports whether a root is storage that the source names.
func (fn *function) isVariable(root *ir.Value) bool {
	return root.Op == ir.OpAlloca || root.Op == ir.OpGlobal || fn.byval(root) != nil
}

// byval returns the type of a parameter that is passed as a copy in memory, or nil.
func (fn *function) byval(v *ir.Value) *ir.Type {
	if v.Op != ir.OpParam {
		return nil
	}
	return fn.m.AttrType(fn.m.Attrs(v.Text), "byval")
}

// A leaf is a pointer in a value: the value itself, or a part of an aggregate.
type leaf struct {
	path   string // as extractvalue spells it
	t      *ir.Type
	offset int64
}

// maxLeaves bounds the pointers that are followed through one aggregate value.
const maxLeaves = 64

func (p *program) leaves(t *ir.Type) []leaf {
	if t.IsPointer() {
		return []leaf{{t: t}}
	}
	var list []leaf
	for i := int64(0); t.IsAggregate() && t.HoldsPointer() && i < t.Len+int64(len(t.Fields)) && len(list) < maxLeaves; i++ {
		for _, l := range p.leaves(t.Index(i)) {
			list = append(list, leaf{joinPath(strconv.FormatInt(i, 10), l.path), l.t, p.m.Layout.Offset(t, i) + l.offset})
		}
	}
	return list
}

func joinPath(outer, inner string) string {
	if inner == "" {
		return outer
	}
	return outer + ", " + inner
}

// in returns the pointer at l in v.
func (l leaf) in(b ir.Builder, v *ir.Value) *ir.Value {
	if l.path == "" {
		return v
	}
	part := b.New(ir.OpExtractValue, l.t, v)
	part.Text = l.path
	return part
}

// leafAddress returns where l lies in a value that is stored at base.
func (fn *function) leafAddress(b ir.Builder, base *ir.Value, l leaf) *ir.Value {
	if l.offset == 0 {
		return base
	}
	return b.New(ir.OpAdd, ir.I64, fn.i64(b, base), fn.int(l.offset))
}

type originKey struct {
	root *ir.Value
	path string
}

func (fn *function) origin(v *ir.Value) *ir.Value { return fn.originAt(v, "") }

// originAt returns the origin of the pointer at a path in v.
func (fn *function) originAt(v *ir.Value, path string) *ir.Value {
	key := originKey{fn.root(v), path}
	if key.root.IsConst() || fn.isVariable(key.root) {
		return fn.int(0)
	}
	if fn.origins[key] == nil {
		fn.origins[key] = fn.newOrigin(key)
	}
	return fn.origins[key]
}

func (fn *function) newOrigin(key originKey) *ir.Value {
	v, path := key.root, key.path
	b := fn.after(v)
	switch v.Op {
	case ir.OpPhi:
		phi := v.Block.NewPhi(ir.I64)
		fn.origins[key] = phi
		for i, arg := range v.Args {
			phi.AddIncoming(fn.originAt(arg, path), v.Targets[i])
		}
		return phi
	case ir.OpSelect:
		return ir.Before(v).New(ir.OpSelect, ir.I64, v.Args[0], fn.originAt(v.Args[1], path), fn.originAt(v.Args[2], path))
	case ir.OpExtractValue:
		return fn.originAt(v.Args[0], joinPath(v.Text, path))
	case ir.OpInsertValue:
		if rest, ok := strings.CutPrefix(path+", ", v.Text+", "); ok {
			return fn.originAt(v.Args[1], strings.TrimSuffix(rest, ", "))
		}
		return fn.originAt(v.Args[0], path)
	case ir.OpFreeze:
		return fn.markedOrigin(v)
	case ir.OpLoad:
		for _, l := range fn.leaves(v.Type) {
			if l.path == path && v.Addr().Type.AddrSpace == 0 {
				return fn.lookUp(b, v, rtLoad, fn.leafAddress(b, v.Addr(), l), l.in(b, v))
			}
		}
	case ir.OpIntToPtr:
		return fn.call(b, rtUnknown, fn.bool(false))
	case ir.OpCall, ir.OpInvoke:
		if origin := fn.resultOrigin(b, v, path); origin != nil {
			return origin
		}
	}
	return fn.call(b, rtUnknown, fn.bool(true))
}

// markedOrigin returns the origin of a value that is assigned to a restrict pointer, or read from one.
func (fn *function) markedOrigin(v *ir.Value) *ir.Value {
	m, load, origin := fn.marks[v], v.Args[0], fn.origin(v.Args[0])
	b := ir.Before(v)
	if m.kind == assigns {
		return fn.call(b, rtAssign, b.Load(ir.I64, m.variable.handle, 8), origin)
	}
	s := site{place: m.place, name: m.name}
	if m.placeIsRead {
		s.flags = sitePointer
	}
	if !m.cyclic {
		s.size, s.offset, s.table = fn.holderOf(load.Addr(), m.record)
	}
	return fn.lookUp(b, v, rtRead, fn.site(s), load.Addr(), load, origin)
}

// lookUp asks the library for the origin of v: once for each run of a loop in which v stays the same.
func (fn *function) lookUp(b ir.Builder, v *ir.Value, e entry, args ...*ir.Value) *ir.Value {
	r := fn.regions[v.Block]
	if r == nil || !r.invariant(v, r.top) {
		return fn.call(b, e, args...)
	}
	cache := fn.newSlot()
	ir.Before(r.entries[r.top].Last()).Store(fn.int(notYet), cache, 8)
	return fn.once(b, cache, e, args...)
}

// after returns the first place at which a root can be used.
func (fn *function) after(v *ir.Value) ir.Builder {
	switch {
	case v.Op == ir.OpParam:
		return ir.Before(fn.start)
	case v.Op.IsTerminator(): // an invoke or a callbr, whose first target is its own
		return ir.Builder{Block: v.Targets[0], Before: v.Targets[0].Start(), Loc: v.Loc()}
	}
	return ir.After(v)
}

// escape notes that the pointers in v go out of sight. The note stands where
// their origins are made, which is early but keeps it out of loops.
func (fn *function) escape(v *ir.Value) {
	for _, l := range fn.leaves(v.Type) {
		if origin := fn.originAt(v, l.path); !origin.IsConst() && !fn.escaped[origin] {
			fn.escaped[origin] = true
			fn.call(ir.After(origin), rtEscape, origin)
		}
	}
}

// storeOrigins follows a store of pointers.
func (fn *function) storeOrigins(store *ir.Value) {
	value, b := store.Args[0], ir.After(store)
	if store.Addr().Type.AddrSpace != 0 {
		fn.escape(value)
		return
	}
	leaves := fn.leaves(value.Type)
	if len(leaves) == 0 || len(leaves) >= maxLeaves {
		fn.call(b, rtForget, store.Addr(), fn.int(fn.m.Layout.StoreSize(value.Type)))
	}
	for _, l := range leaves {
		fn.call(b, rtStore, fn.leafAddress(b, store.Addr(), l), l.in(b, value), fn.originAt(value, l.path), fn.bool(fn.reads))
	}
}
