package pass

// This file is sroa's analysis: how an alloca is used, and how it divides into slots.

import (
	"slices"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// maxSlots bounds the slots of one alloca. A larger one stays in memory, where its facts still hold.
const maxSlots = 64

// A part is some bytes of an alloca that an instruction refers to.
type part struct {
	instr        *ir.Value
	offset, size int64
	typ          *ir.Type // of a scalar access
}

// A variable is an alloca, with all its uses.
type variable struct {
	alloca *ir.Value
	layout *ir.Layout
	size   int64

	accesses  []part // loads and stores
	blocks    []part // memory intrinsics
	restricts []part // restrict intrinsics and copy guards that name it as a pointer's address
	declares  []part // debug records
	decls     []*ir.Value
	markers   []*ir.Value
	offsets   map[*ir.Value]int64 // of the addresses that are derived from it
	derived   []*ir.Value
	slots     []*slot
}

// examine returns an alloca's uses and slots, or nil if it has to stay in memory.
func examine(alloca *ir.Value) *variable {
	layout := alloca.Block.Func.Module.Layout
	v := &variable{alloca: alloca, layout: layout, size: layout.Size(alloca.Elem), offsets: map[*ir.Value]int64{alloca: 0}, derived: []*ir.Value{alloca}}
	single := len(alloca.Args) == 0 || alloca.Args[0].Op == ir.OpInt && alloca.Args[0].Int == 1
	if v.size == 0 || !single || alloca.Flags != "" {
		return nil
	}
	for i := 0; i < len(v.derived); i++ {
		for _, u := range v.derived[i].Uses() {
			if !v.classify(u, v.offsets[v.derived[i]]) {
				return nil
			}
		}
	}
	outside := func(p part) bool { return p.offset < 0 || p.size < 0 || p.size > v.size || p.offset > v.size-p.size }
	if slices.ContainsFunc(v.accesses, outside) || slices.ContainsFunc(v.blocks, outside) || !v.divide() {
		return nil
	}
	return v
}

// classify files one use of an address, and reports whether sroa can rewrite it.
func (v *variable) classify(u ir.Use, offset int64) bool {
	user, i, in := u.User, int(u.Index), u.User.Intrinsic()
	derive := func(offset int64) bool {
		v.offsets[user], v.derived = offset, append(v.derived, user)
		return user.Type.IsPointer()
	}
	switch {
	case user.Op == ir.OpGEP:
		step, constant := v.layout.ConstantOffset(user)
		return constant && derive(offset+step)
	case user.Op == ir.OpBitcast, i == 0 && (user.IsRestrict() || in == ir.ArgGuard):
		return derive(offset)
	case in == ir.CopyGuard:
		v.restricts = append(v.restricts, part{instr: user, offset: offset})
		return i == 0 && derive(offset)
	case user.IsSimple() && i == user.AddrIndex():
		v.accesses = append(v.accesses, part{user, offset, v.layout.StoreSize(user.AccessType()), user.AccessType()})
		return v.layout.Sized(user.AccessType())
	case user.IsMemIntrinsic():
		again := user.IsCopy() && alias.Base(user.Args[0]) == alias.Base(user.Args[1])
		v.blocks = append(v.blocks, part{instr: user, offset: offset, size: user.Args[2].Int})
		return user.Args[2].Op == ir.OpInt && !user.IsVolatile() && !again && (user.IsCopy() || user.Args[1].Op == ir.OpInt)
	case user.IsLifetime():
		v.markers = append(v.markers, user)
		return offset == 0
	case in == ir.NoAliasDecl:
		v.decls = append(v.decls, user)
		return offset == 0 && len(v.decls) == 1
	case user.IsRestrict() && i == 2:
		v.restricts = append(v.restricts, part{instr: user, offset: offset})
		return true
	case user.Op == ir.OpDebug && user.Text == "declare":
		v.declares = append(v.declares, part{instr: user, offset: offset})
		return len(user.Args[2].Node.Fields()) == 0
	case user.IsDebug(), in == ir.ProvenanceNoAlias, in == ir.ArgGuard && alias.Base(user) == v.alloca:
		return true
	}
	return user.IsSimple() && i > user.AddrIndex() && alias.Base(user.Addr()) == v.alloca // a provenance
}

// leaves appends the scalars of a type that starts at an offset, and stops once there are too many.
func leaves(list []part, layout *ir.Layout, t *ir.Type, offset int64) []part {
	if !t.IsAggregate() {
		return append(list, part{offset: offset, size: layout.StoreSize(t), typ: t})
	}
	for i := int64(0); i < t.Len+int64(len(t.Fields)) && len(list) <= maxSlots && layout.Size(t) > 0; i++ {
		list = leaves(list, layout, t.Index(i), offset+layout.Offset(t, i))
	}
	return list
}

// divide chooses slots such that every access is to whole slots.
func (v *variable) divide() bool {
	var scalars []part
	for _, p := range v.accesses {
		parts := leaves(nil, v.layout, p.typ, p.offset)
		if scalars = append(scalars, parts...); len(parts) > maxSlots {
			return false
		}
	}
	// What is only copied is divided as its type is, so that pointers stay pointers.
	var fields []part
	if len(v.blocks) > 0 {
		if fields = leaves(nil, v.layout, v.alloca.Elem, 0); len(fields) > maxSlots {
			return false
		}
		fields = slices.DeleteFunc(fields, func(f part) bool { return f.typ == ir.I8 || slices.ContainsFunc(scalars, f.overlaps) })
	}
	all := slices.Concat(scalars, fields, v.blocks)
	var cuts []int64
	for _, p := range all {
		cuts = append(cuts, p.offset, p.offset+p.size)
	}
	slices.Sort(cuts)
	if cuts = slices.Compact(cuts); len(cuts) > 2*maxSlots {
		return false
	}
	m := v.alloca.Block.Func.Module
	for i := 1; i < len(cuts); i++ {
		bytes := part{offset: cuts[i-1], size: cuts[i] - cuts[i-1]}
		if !slices.ContainsFunc(all, bytes.overlaps) {
			continue
		}
		s := &slot{offset: bytes.offset, size: bytes.size}
		for _, p := range all {
			if p.typ != nil && p.offset == s.offset && p.size == s.size && (s.typ == nil || p.typ.IsPointer() && !s.typ.IsPointer()) {
				s.typ = p.typ
			}
		}
		if s.typ == nil && s.size > maxPieces {
			return false
		} else if s.typ == nil {
			s.typ = m.IntType(int(8 * s.size))
		}
		v.slots = append(v.slots, s)
	}
	return !slices.ContainsFunc(slices.Concat(scalars, v.blocks), func(p part) bool { return !v.fits(p) })
}

// maxPieces is the size of the widest integer that sroa builds from slots, or makes a slot of.
const maxPieces = 16

func (p part) overlaps(q part) bool { return p.offset < q.offset+q.size && q.offset < p.offset+p.size }

// within returns the slots in some bytes.
func (v *variable) within(p part) []*slot {
	find := func(offset int64) int {
		i, _ := slices.BinarySearchFunc(v.slots, offset, func(s *slot, offset int64) int { return int(s.offset - offset) })
		return i
	}
	return v.slots[find(p.offset):find(p.offset+p.size)]
}

// fits reports whether an access can be made from its slots by casts that change no bit.
func (v *variable) fits(p part) bool {
	slots := v.within(p)
	if len(slots) == 1 && slots[0].typ == p.typ {
		return true
	}
	plain := func(t *ir.Type) bool {
		return v.layout.Bits(t) == 8*v.layout.StoreSize(t) && v.layout.Bits(t) != 80 && (t.IsPointer() && t.AddrSpace == 0 || !t.HoldsPointer())
	}
	if slices.ContainsFunc(slots, func(s *slot) bool { return !plain(s.typ) }) {
		return false
	}
	return p.typ == nil || plain(p.typ) && (len(slots) == 1 || p.size <= maxPieces && !p.typ.IsPointer())
}

// holdsPointer reports whether any slot is a pointer.
func (v *variable) holdsPointer() bool {
	return slices.ContainsFunc(v.slots, func(s *slot) bool { return s.typ.IsPointer() })
}

// typeOf returns the type of some bytes if they are the whole variable, or else nil.
func (v *variable) typeOf(p part) *ir.Type {
	if p.offset != 0 || p.size != v.size {
		return nil
	}
	return v.alloca.Elem
}

// guards reports whether a copy guard's layout has a restrict pointer at an
// offset in the block. Index paths need the block's type, for which t, if not nil, stands in.
func guards(guard *ir.Value, t *ir.Type, offset int64) bool {
	layout, m := guard.Args[2].Node, guard.Block.Func.Module
	if layout.At(0).Node == nil {
		return inOffsets(layout, offset%max(layout.At(0).Int(), 1), ir.MaxNesting)
	}
	if guard.Type.Elem != nil {
		t = guard.Type.Elem
	}
	if t == nil {
		return false
	}
	whole := m.ArrayOf(1, t)
	return slices.ContainsFunc(layout.Nodes(), func(path *ir.Node) bool { return onPath(m.Layout, whole, path.Fields(), offset) })
}

func inOffsets(layout *ir.Node, offset int64, depth int) bool {
	for i := 1; i+2 < len(layout.Fields()) && depth > 0; i += 3 {
		within, nested, count := offset-layout.At(i).Int(), layout.At(i+1).Node, layout.At(i+2).Int()
		size := max(layout.At(i+1).Int(), nested.At(0).Int())
		if within < 0 || size <= 0 || count > 0 && within/size >= count {
			continue
		}
		if nested == nil && within%size == 0 || nested != nil && inOffsets(nested, within%size, depth-1) {
			return true
		}
	}
	return false
}

func onPath(layout *ir.Layout, t *ir.Type, path []ir.Field, offset int64) bool {
	if len(path) == 0 || !t.IsAggregate() {
		return len(path) == 0 && offset == 0 && t.IsPointer()
	}
	i := path[0].Int()
	if i == -1 && t.Kind == ir.KindArray {
		i = offset / max(layout.Size(t.Elem), 1)
	}
	return t.Index(i) != nil && offset >= layout.Offset(t, i) && onPath(layout, t.Index(i), path[1:], offset-layout.Offset(t, i))
}
