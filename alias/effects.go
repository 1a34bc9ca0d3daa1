package alias

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

// UnknownSize is the size of an access that may reach any distance from its address, in both directions.
const UnknownSize = -1

// An Access is a read or a write, by an instruction, of the memory at an address.
type Access struct {
	Instr *ir.Value
	// Addr is nil for errno, which only the C library knows the address of.
	Addr        *ir.Value
	Size        int64
	Read, Write bool
}

// provenance returns the value that says what the access is based on.
func (x Access) provenance() *ir.Value {
	p := x.Instr.Provenance()
	if x.Instr.Intrinsic() == ir.ProvenanceNoAlias {
		p = x.Instr.Args[3]
	}
	if p == nil || p.Op == ir.OpUndef {
		return x.Addr
	}
	return p
}

// Effects is what an instruction does to memory.
type Effects struct {
	Accesses []Access
	// Opaque is set if it may read any memory, or synchronise with another
	// thread. Such an instruction gets no facts. Clobbers is set if it may write any, too.
	Opaque, Clobbers bool
}

var none = &Effects{}

// Writes reports whether the instruction may write.
func (e *Effects) Writes() bool {
	return e.Clobbers || slices.ContainsFunc(e.Accesses, func(x Access) bool { return x.Write })
}

// Any reports whether the instruction touches memory at all.
func (e *Effects) Any() bool { return e.Opaque || len(e.Accesses) > 0 }

// Effects returns what an instruction does to memory. Lifetime markers and the
// dialect's intrinsics do nothing to it.
func (c *Calls) Effects(v *ir.Value) *Effects {
	switch {
	case v.AddrIndex() >= 0:
		size := v.Block.Func.Module.Layout.StoreSize(v.AccessType())
		if size == 0 {
			size = UnknownSize
		}
		ordered := v.Text != "" && !strings.HasSuffix(v.Text, "unordered")
		x := Access{v, v.Addr(), size, v.Op != ir.OpStore, v.Op != ir.OpLoad}
		return &Effects{[]Access{x}, ordered, ordered}
	case v.Op.IsCall():
		return c.call(v)
	case v.Op == ir.OpFence, v.Op == ir.OpVAArg, v.Op == ir.OpCatchPad, v.Op == ir.OpCatchRet:
		return &Effects{Opaque: true, Clobbers: true}
	}
	return none
}

func (c *Calls) call(v *ir.Value) *Effects {
	if in := v.Intrinsic(); in.IsDialect() || in == ir.ScopeDecl || v.IsLifetime() {
		return none
	}
	if v.IsMemIntrinsic() {
		size := int64(UnknownSize)
		if v.Args[2].Op == ir.OpInt && v.Args[2].Int >= 0 {
			size = v.Args[2].Int
		}
		e := &Effects{Accesses: []Access{{v, v.Args[0], size, false, true}}}
		if v.IsCopy() {
			e.Accesses = append(e.Accesses, Access{v, v.Args[1], size, true, false})
		}
		return e
	}
	s := c.summary(v)
	if s.opaque {
		return &Effects{Opaque: true, Clobbers: s.clobbers}
	}
	e := &Effects{}
	m := v.Block.Func.Module
	for i, arg := range v.CallArgs() {
		use := s.param(i)
		if m.ArgAttrs(v, i).Has("byval") {
			use = reads
		}
		if arg.Type.Scalar().IsPointer() && use&(reads|writes) != 0 {
			e.Accesses = append(e.Accesses, Access{v, arg, UnknownSize, use&reads != 0, use&writes != 0})
		}
	}
	for _, g := range s.globals {
		e.Accesses = append(e.Accesses, Access{v, g.addr, UnknownSize, g.use&reads != 0, g.use&writes != 0})
	}
	return e
}

// accessAt returns the read of a restrict pointer that an intrinsic stands for.
func (a *Analysis) accessAt(restrict *ir.Value) Access {
	return Access{restrict, restrict.PAddr(), a.m.Layout.StoreSize(restrict.Type), true, false}
}
