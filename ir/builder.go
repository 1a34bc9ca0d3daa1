package ir

// A Builder adds instructions at one place.
type Builder struct {
	Block *Block
	// Before is the instruction that new ones precede, or nil for the end of Block.
	Before *Value
	// Loc is the debug location of new instructions, or nil.
	Loc *Node
}

// Before returns a builder that adds before v, with v's debug location.
func Before(v *Value) Builder { return Builder{v.Block, v, v.Loc()} }

// After returns a builder that adds after v, which is no terminator, with v's
// debug location. After a phi, that is after all phis.
func After(v *Value) Builder {
	if v.Op == OpPhi {
		return Builder{v.Block, v.Block.Start(), v.Loc()}
	}
	return Builder{v.Block, v.next, v.Loc()}
}

// AtEnd returns a builder that adds to the end of a block.
func AtEnd(b *Block) Builder { return Builder{Block: b} }

// Module returns the module being built.
func (b Builder) Module() *Module { return b.Block.Func.Module }

// Insert moves an instruction to the builder's place.
func (b Builder) Insert(v *Value) *Value {
	if b.Before != nil {
		v.MoveBefore(b.Before)
	} else {
		b.Block.Append(v)
	}
	return v
}

// New adds an instruction. The caller sets any other fields that its Op uses.
func (b Builder) New(op Op, t *Type, args ...*Value) *Value {
	v := b.Block.Func.NewValue(op, t, args...)
	v.Meta.Set("dbg", b.Loc)
	return b.Insert(v)
}

// Alloca adds a stack slot.
func (b Builder) Alloca(t *Type, align int64) *Value {
	m := b.Module()
	v := b.Insert(b.Block.Func.NewValue(OpAlloca, m.PointerIn(t, m.Layout.AllocaSpace)))
	v.Elem, v.Align = t, align
	return v
}

// Load adds a load of type t, and casts a typed address to fit.
func (b Builder) Load(t *Type, addr *Value, align int64) *Value {
	v := b.New(OpLoad, t, b.PointerCast(addr, t))
	v.Align = align
	return v
}

// Store adds a store, and casts a typed address to fit.
func (b Builder) Store(value, addr *Value, align int64) *Value {
	v := b.New(OpStore, Void, value, b.PointerCast(addr, value.Type))
	v.Align = align
	return v
}

// GEP adds a getelementptr with the given flags, and casts a typed address to fit.
func (b Builder) GEP(flags string, elem *Type, addr *Value, indices ...*Value) *Value {
	args := append([]*Value{b.PointerCast(addr, elem)}, indices...)
	v := b.New(OpGEP, b.Module().gepType(elem, args), args...)
	v.Flags, v.Elem = flags, elem
	return v
}

// Offset returns the address that lies some bytes further into the same object.
func (b Builder) Offset(addr *Value, bytes int64) *Value {
	if bytes == 0 {
		return addr
	}
	return b.GEP("inbounds", I8, addr, b.Module().Int(I64, bytes))
}

// PointerCast returns addr as a pointer to elem. With opaque pointers that is addr.
func (b Builder) PointerCast(addr *Value, elem *Type) *Value {
	return b.Cast(addr, b.Module().PointerIn(elem, addr.Type.AddrSpace))
}

// Cast returns v as a value of type t, of the same width, by a cast that changes no bit.
func (b Builder) Cast(v *Value, t *Type) *Value {
	m := b.Module()
	switch from := v.Type; {
	case from == t:
		return v
	case v.Op == OpUndef:
		return m.Undef(t)
	case from.IsPointer() && t.IsPointer() && from.AddrSpace != t.AddrSpace:
		return b.New(OpAddrSpaceCast, t, v)
	case from.IsPointer() && !t.IsPointer():
		return b.Cast(b.New(OpPtrToInt, m.IntType(int(m.Layout.Bits(from))), v), t)
	case t.IsPointer() && !from.IsPointer():
		return b.New(OpIntToPtr, t, b.Cast(v, m.IntType(int(m.Layout.Bits(t)))))
	case v.Op == OpNull:
		return m.Zero(t)
	}
	return b.New(OpBitcast, t, v)
}

// ICmp adds an integer comparison with a predicate such as "ult".
func (b Builder) ICmp(predicate string, x, y *Value) *Value {
	v := b.New(OpICmp, b.Module().shapedLike(x.Type, I1), x, y)
	v.Flags = predicate
	return v
}

// Call adds a call of a function.
func (b Builder) Call(f *Func, args ...*Value) *Value {
	v := b.CallValue(f.Result(), f.Value, args...)
	if f.Elem.Variadic {
		v.Call.Sig = f.Elem
	}
	return v
}

// CallValue adds a call of a pointer or of inline assembly.
func (b Builder) CallValue(result *Type, callee *Value, args ...*Value) *Value {
	v := b.New(OpCall, result, args...)
	v.AddArg(callee)
	v.Call = &Call{ArgAttrs: make([]string, len(args))}
	return v
}

// Br adds a branch to one block.
func (b Builder) Br(to *Block) *Value {
	v := b.New(OpBr, Void)
	v.Targets = []*Block{to}
	return v
}

// CondBr adds a branch to one of two blocks.
func (b Builder) CondBr(cond *Value, then, otherwise *Block) *Value {
	v := b.New(OpBr, Void, cond)
	v.Targets = []*Block{then, otherwise}
	return v
}

// NewPhi adds a phi without operands at the start of b.
func (b *Block) NewPhi(t *Type) *Value {
	return Builder{Block: b, Before: b.first}.New(OpPhi, t)
}
