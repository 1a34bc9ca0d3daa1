package pass

// Convert takes restrict off the computation path, where it would stand in the
// way of everything that looks at addresses, and puts it on a path of its own.
//
//	%p = llvm.noalias(%a, ...)         %prov = llvm.provenance.noalias(%a, ...)
//	%q = getelementptr %p, 3     =>    %q = getelementptr %a, 3
//	store 1, %q                        store 1, %q, ptr_provenance %prov
//	call @g(%q)                        call @g(llvm.noalias.arg.guard(%q, %prov))
//
// Provenance skips address arithmetic and gets a twin of each phi and select. A
// guard joins the two paths wherever the pointer goes on as one value. Guards
// that inlining has left on the computation path are taken apart again.

import (
	"slices"

	"fullrestrict/ir"
)

type converter struct {
	// based holds the values whose provenance differs from themselves, in the order found.
	based      []*ir.Value
	provenance map[*ir.Value]*ir.Value
}

func convert(f *ir.Func) {
	g := pruneBlocks(f)
	c := &converter{provenance: map[*ir.Value]*ir.Value{}}
	for v := range f.Instrs() {
		if v.Intrinsic() == ir.NoAlias || v.Intrinsic() == ir.ArgGuard {
			c.add(v)
		}
	}
	for i := 0; i < len(c.based); i++ {
		for _, u := range c.based[i].Uses() {
			if carries(u) {
				c.add(u.User)
			}
		}
	}
	if len(c.based) == 0 {
		return
	}
	slices.SortFunc(c.based, func(x, y *ir.Value) int { return g.Rank(x) - g.Rank(y) })
	uses := make([][]ir.Use, len(c.based))
	for i, v := range c.based {
		uses[i] = slices.Clone(v.Uses())
	}
	for _, v := range c.based {
		c.provenance[v] = c.twin(v)
	}
	for i, v := range c.based {
		for j := 0; v.Op == ir.OpPhi && j < len(v.Args); j++ {
			c.provenance[v].AddIncoming(c.of(v.Args[j], ir.Before(v.Targets[j].Last())), v.Targets[j])
		}
		for _, u := range uses[i] {
			c.rewrite(u, v)
		}
	}
	for _, v := range c.based {
		if v.Op == ir.OpCall {
			v.Replace(v.Args[0])
		}
	}
	removeDead(f)
}

func (c *converter) add(v *ir.Value) {
	if _, known := c.provenance[v]; !known {
		c.based, c.provenance[v] = append(c.based, v), nil
	}
}

// carries reports whether a use passes a pointer on along the computation path.
func carries(u ir.Use) bool {
	v := u.User
	return v.Type.IsPointer() && (v.Op == ir.OpGEP || v.Op == ir.OpBitcast || v.Op == ir.OpPhi || v.Op == ir.OpSelect)
}

// of returns a pointer's provenance, in the pointer's own type.
func (c *converter) of(v *ir.Value, at ir.Builder) *ir.Value {
	if p := c.provenance[v]; p != nil {
		return at.Cast(p, v.Type)
	}
	return v
}

// twin makes the provenance of a value whose operands, but for a phi's, have theirs.
func (c *converter) twin(v *ir.Value) *ir.Value {
	at := ir.Before(v)
	switch {
	case v.Op == ir.OpPhi:
		return v.Block.NewPhi(v.Type)
	case v.Op == ir.OpSelect:
		return at.New(ir.OpSelect, v.Type, v.Args[0], c.of(v.Args[1], at), c.of(v.Args[2], at))
	case v.Op != ir.OpCall:
		return c.provenance[v.Args[0]]
	case v.Intrinsic() == ir.ArgGuard && v.Args[1].Op == ir.OpUndef:
		return c.of(v.Args[0], at)
	case v.Intrinsic() == ir.ArgGuard:
		return c.of(v.Args[1], at)
	}
	addrProvenance := at.Module().Undef(v.PAddr().Type)
	if c.provenance[v.PAddr()] != nil {
		addrProvenance = c.of(v.PAddr(), at)
	}
	twin := at.ProvenanceNoAlias(c.of(v.Args[0], at), v.Decl(), v.PAddr(), addrProvenance, v.Args[3], v.Scope())
	twin.Meta, twin.Name = slices.Clone(v.Meta), v.Name
	return twin
}

// rewrite gives one use of a based value the provenance that it needs.
func (c *converter) rewrite(u ir.Use, v *ir.Value) {
	user, i, at := u.User, int(u.Index), ir.Before(u.User)
	plain := user.Op == ir.OpLoad || user.Op == ir.OpStore
	switch in := user.Intrinsic(); {
	case carries(u), user.Op == ir.OpICmp, user.IsDebug(), user.IsLifetime(), in == ir.NoAlias, in == ir.ArgGuard, in == ir.NoAliasDecl:
	case plain && i == user.AddrIndex():
		if old := user.Provenance(); old == nil || old.Op == ir.OpUndef {
			user.SetProvenance(c.of(v, at))
		}
	case in == ir.ProvenanceNoAlias && i == 2:
		if user.Args[3].Op == ir.OpUndef {
			user.SetArg(3, at.Cast(c.provenance[v], user.Args[3].Type))
		}
	case plain && i > user.AddrIndex(), in == ir.ProvenanceNoAlias:
		user.SetArg(i, c.of(v, at))
	default:
		user.SetArg(i, at.ArgGuard(v, c.of(v, at)))
	}
}
