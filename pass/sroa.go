package pass

// Sroa moves stack variables to registers, so that "based on" can be read off the operands.
//
//	%s = alloca %pair
//	%d = llvm.noalias.decl(%s, 0, !s)       %d = llvm.noalias.decl(null, 8, !s)
//	store %a, %s.second               =>    %p = llvm.noalias(%a, %d, null, 8, !s)
//	%v = load %s.second
//	%p = llvm.noalias(%v, %d, %s.second, 0, !s)
//
// Each restrict member gets a decl of its own, its objId advanced by its offset.
// Its llvm.noalias moves from the reads to the assignments. Every value read is
// then based on the pointer, also by way of a copy or a cast that annotate did
// not see, and later passes know where the pointer is first assigned.
//
// An alloca is promoted whole or not at all. It stays if its address is passed
// on or indexed by a variable, or an access to it is volatile or atomic. In the
// compiler's pipeline an aggregate without pointers is left to LLVM.

import (
	"strconv"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// maxRounds bounds the passes that repeat while one round makes way for another.
const maxRounds = 8

func sroa(u *unit, f *ir.Func) {
	for range maxRounds { // promoting a pointer may free the variable that it pointed to
		connectDecl(f)
		p := newPromotion(pruneBlocks(f))
		var allocas []*ir.Value
		for v := range f.Entry().Instrs() {
			if v.Op == ir.OpAlloca {
				allocas = append(allocas, v)
			}
		}
		for _, alloca := range allocas {
			v := examine(alloca)
			if v != nil && (!u.selective || !alloca.Elem.IsAggregate() || v.holdsPointer() || len(v.decls) > 0) {
				splitter{v, p, f.Module}.split()
			}
		}
		if len(p.dead) == 0 {
			return
		}
		p.run()
	}
}

// A splitter rewrites the uses of one variable as loads and stores of its slots.
type splitter struct {
	*variable
	p *promotion
	m *ir.Module
}

func (sp splitter) split() {
	sp.declare()
	for _, d := range sp.declares {
		for _, s := range sp.slots {
			s.view(d.instr, d.offset, sp.size-d.offset)
		}
		sp.p.declares = append(sp.p.declares, d.instr)
	}
	for _, marker := range sp.markers {
		for i := 0; i < len(sp.slots) && marker.Intrinsic() == ir.LifetimeStart; i++ {
			sp.p.reset(marker, sp.slots[i])
		}
	}
	for _, a := range sp.accesses {
		if a.instr.Op == ir.OpLoad {
			a.instr.Replace(sp.read(ir.Before(a.instr), a.typ, a.offset))
		}
	}
	for _, a := range sp.accesses {
		if a.instr.Op == ir.OpStore {
			sp.write(a.instr, a.instr.Args[0], a.offset)
			a.instr.Remove()
		}
	}
	for _, b := range sp.blocks {
		sp.block(b)
		b.instr.Remove()
	}
	sp.dropReads()
	sp.p.slots = append(sp.p.slots, sp.slots...)
	sp.p.dead = append(append(append(sp.p.dead, sp.markers...), sp.decls...), sp.derived...)
}

// declare gives each restrict slot its own decl.
func (sp splitter) declare() {
	for _, r := range sp.restricts {
		for _, s := range sp.slots {
			named := r.instr.IsRestrict() && s.offset == r.offset
			copied := !r.instr.IsRestrict() && s.restrict == nil && s.offset >= r.offset && guards(r.instr, sp.typeOf(part{offset: r.offset, size: sp.size}), s.offset-r.offset)
			if (named || copied) && s.typ.IsPointer() && len(sp.decls) > 0 && declares(sp.decls[0], s.offset) {
				s.restrict = r.instr
			}
		}
	}
	for _, s := range sp.slots {
		if s.restrict != nil {
			old := sp.decls[0]
			s.decl = ir.Before(old).NoAliasDecl(sp.m.Zero(sp.m.PointerTo(s.typ)), old.ObjID()+s.offset, old.Scope())
			s.decl.Meta = append(ir.Attachments(nil), old.Meta...)
			s.decl.Meta.Set(ir.MetaLayout, nil)
		}
	}
}

// dropReads removes the restrict intrinsics on the variable, which the assignments now carry.
func (sp splitter) dropReads() {
	for _, r := range sp.restricts {
		if !r.instr.IsRestrict() {
			continue
		}
		value := r.instr.Args[0]
		if slots := sp.within(part{offset: r.offset, size: 1}); len(slots) == 1 {
			value = sp.based(r.instr, slots[0], value)
		}
		r.instr.ReplaceUses(value)
		sp.p.dead = append(sp.p.dead, r.instr)
	}
}

// based returns a value as based on a slot, if that is a restrict pointer and the value was not read from it.
func (sp splitter) based(before *ir.Value, s *slot, value *ir.Value) *ir.Value {
	if s.decl == nil || value.Op == ir.OpUndef || sp.p.of[alias.Base(value)] == s {
		return value
	}
	v := ir.Before(before).NoAlias(value, s.decl, sp.m.Zero(sp.m.PointerTo(value.Type)), s.decl.ObjID(), s.decl.Scope())
	for _, kind := range []string{"tbaa", ir.MetaVariable} {
		v.Meta.Set(kind, s.restrict.Meta.Get(kind))
	}
	v.Meta.Set(ir.MetaNoAlias, before.Meta.Get(ir.MetaNoAlias))
	return v
}

// assign stores a value in a slot just before an instruction.
func (sp splitter) assign(before *ir.Value, s *slot, value *ir.Value) {
	at := ir.Before(before)
	value = at.Cast(value, s.typ)
	if s.decl == nil || sp.follows(before, sp.decls[0]) {
		sp.p.store(at, s, sp.based(before, s, value))
		return
	}
	// The decl comes later, and the promise starts there with whatever the slot then holds.
	if sp.p.store(at, s, value); !s.early {
		s.early, at = true, ir.Before(sp.decls[0])
		sp.p.store(at, s, at.NoAlias(sp.p.load(at, s), s.decl, s.decl.Args[0], s.decl.ObjID(), s.decl.Scope()))
	}
}

// follows reports whether every path to an instruction passes a decl. The instruction may be newer than the graph.
func (sp splitter) follows(v, decl *ir.Value) bool {
	for sp.p.g.Rank(v) == 0 {
		v = v.Next()
	}
	return sp.p.g.Precedes(decl, v)
}

// shift returns how far up a slot's bits lie in an integer that is read from some bytes.
func (sp splitter) shift(s *slot, whole part, t *ir.Type) *ir.Value {
	if sp.layout.BigEndian {
		return sp.m.Int(t, 8*(whole.offset+whole.size-s.offset-s.size))
	}
	return sp.m.Int(t, 8*(s.offset-whole.offset))
}

// read builds a value of type t from the slots at an offset.
func (sp splitter) read(at ir.Builder, t *ir.Type, offset int64) *ir.Value {
	if t.IsAggregate() {
		v := sp.m.Undef(t)
		for i := int64(0); i < t.Len+int64(len(t.Fields)) && sp.layout.Size(t) > 0; i++ {
			v = at.New(ir.OpInsertValue, t, v, sp.read(at, t.Index(i), offset+sp.layout.Offset(t, i)))
			v.Text = strconv.FormatInt(i, 10)
		}
		return v
	}
	whole := part{offset: offset, size: sp.layout.StoreSize(t)}
	slots := sp.within(whole)
	if len(slots) == 1 {
		return at.Cast(sp.p.load(at, slots[0]), t)
	}
	wide := sp.m.IntType(int(8 * whole.size))
	v := sp.m.Zero(wide)
	for _, s := range slots {
		piece := at.New(ir.OpZExt, wide, at.Cast(sp.p.load(at, s), sp.m.IntType(int(8*s.size))))
		v = at.New(ir.OpOr, wide, v, at.New(ir.OpShl, wide, piece, sp.shift(s, whole, wide)))
	}
	return at.Cast(v, t)
}

// write takes a value apart into the slots at an offset.
func (sp splitter) write(before, value *ir.Value, offset int64) {
	at, t := ir.Before(before), value.Type
	if t.IsAggregate() {
		for i := int64(0); i < t.Len+int64(len(t.Fields)) && sp.layout.Size(t) > 0; i++ {
			element := at.New(ir.OpExtractValue, t.Index(i), value)
			element.Text = strconv.FormatInt(i, 10)
			sp.write(before, element, offset+sp.layout.Offset(t, i))
		}
		return
	}
	whole := part{offset: offset, size: sp.layout.StoreSize(t)}
	slots := sp.within(whole)
	if len(slots) == 1 {
		sp.assign(before, slots[0], value)
		return
	}
	wide := sp.m.IntType(int(8 * whole.size))
	value = at.Cast(value, wide)
	for _, s := range slots {
		sp.assign(before, s, at.New(ir.OpTrunc, sp.m.IntType(int(8*s.size)), at.New(ir.OpLShr, wide, value, sp.shift(s, whole, wide))))
	}
}

// block rewrites a memset of the variable, or a copy to or from it, slot by slot.
func (sp splitter) block(b part) {
	call, at := b.instr, ir.Before(b.instr)
	_, inward := sp.offsets[call.Args[0]]
	for _, s := range sp.within(b) {
		offset := s.offset - b.offset
		switch {
		case !call.IsCopy():
			sp.assign(call, s, sp.repeated(at, call.Args[1].Int, s))
		case inward:
			sp.assign(call, s, sp.copyIn(b, s, offset))
		default:
			store := at.Store(sp.p.load(at, s), at.Offset(call.Args[0], offset), sp.alignment(call, 0, offset))
			inherit(store, call, offset, s.size)
		}
	}
}

// copyIn loads one slot's share of a copy. Through a copy guard, a restrict pointer is read as one.
func (sp splitter) copyIn(b part, s *slot, offset int64) *ir.Value {
	call := b.instr
	at, from := ir.Before(call), call.Args[1]
	guard := from.StripCasts()
	guarded := guard.Intrinsic() == ir.CopyGuard
	if guarded {
		from = guard.Args[0]
	}
	load := at.Load(s.typ, at.Offset(from, offset), sp.alignment(call, 1, offset))
	inherit(load, call, offset, s.size)
	if !guarded || !s.typ.IsPointer() || !guards(guard, sp.typeOf(b), offset) {
		return load
	}
	var objID int64
	if guard.Decl() != nil {
		objID = guard.Decl().ObjID()
	}
	v := at.NoAlias(load, guard.Decl(), load.Addr(), objID, guard.Scope())
	inherit(v, call, offset, s.size)
	v.Meta.Set(ir.MetaAliasScope, nil)
	v.Meta.Set(ir.MetaCyclic, sp.m.Tuple()) // the layout does not say what it points to
	return v
}

// repeated returns the value of a slot whose bytes are all the same.
func (sp splitter) repeated(at ir.Builder, b int64, s *slot) *ir.Value {
	if b == 0 {
		return sp.m.Zero(s.typ)
	}
	bytes := sp.m.VectorOf(s.size, ir.I8, false)
	text := "<i8 " + strconv.FormatInt(b, 10)
	for range s.size - 1 {
		text += ", i8 " + strconv.FormatInt(b, 10)
	}
	return at.Cast(sp.m.Const(bytes, text+">"), s.typ)
}

// alignment returns what is known of the alignment at an offset from a memory intrinsic's operand.
func (sp splitter) alignment(call *ir.Value, operand int, offset int64) int64 {
	align, err := strconv.ParseInt(sp.m.Attrs(call.Call.ArgAttrs[operand]).Get("align"), 10, 64)
	if err != nil {
		return 1
	}
	return (align | offset) & -(align | offset)
}

// inherit gives an access the metadata of the copy that it does some bytes of.
func inherit(v, call *ir.Value, offset, size int64) {
	for _, kind := range []string{ir.MetaNoAlias, ir.MetaAliasScope, ir.MetaIndirect, metaAccessGroup} {
		v.Meta.Set(kind, call.Meta.Get(kind))
	}
	fields := call.Meta.Get("tbaa.struct")
	for i := 0; i+2 < len(fields.Fields()); i += 3 {
		if tag := fields.At(i + 2).Node; fields.At(i).Int() == offset && fields.At(i+1).Int() == size && tag.At(0).Node != nil {
			v.Meta.Set("tbaa", tag)
		}
	}
}
