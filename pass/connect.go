package pass

// Connect-decl moves a restrict pointer from an unknown scope to its
// declaration, once inlining has shown that it lives in a stack slot.
//
//	%d = llvm.noalias.decl(%view, 0, !view)
//	%p = llvm.noalias(%v, null, %view.data, 0, !unknown)
//	  =>
//	%p = llvm.noalias(%v, %d, %view.data, 0, !view)
//
// A slot without a decl is a temporary or a cast, and promises nothing, so the
// intrinsic goes. So does one that its slot's decl does not precede, and one on a
// member that the variable's own type does not make restrict.

import (
	"fullrestrict/alias"
	"fullrestrict/ir"
)

func connectDecl(f *ir.Func) {
	decls := map[*ir.Value][]*ir.Value{}
	var unknown []*ir.Value
	for v := range f.Instrs() {
		if in := v.Intrinsic(); in == ir.NoAliasDecl {
			storage := alias.Base(v.Args[0])
			decls[storage] = append(decls[storage], v)
		} else if (v.IsRestrict() || in == ir.CopyGuard) && v.Decl() == nil {
			unknown = append(unknown, v)
		} else if v.IsRestrict() && !declaresAt(v.Decl(), v.PAddr()) {
			v.Replace(v.Args[0])
		}
	}
	var g *ir.CFG
	for _, v := range unknown {
		storage := alias.Base(v.Args[0])
		if v.IsRestrict() {
			storage = alias.Base(v.PAddr())
		}
		found := decls[storage]
		if storage.Op != ir.OpAlloca && (storage.Op != ir.OpParam || found == nil) {
			continue
		}
		if g == nil {
			g = ir.NewCFG(f)
		}
		if len(found) != 1 || !g.Precedes(found[0], v) || found[0].Type != v.Args[1].Type || v.IsRestrict() && !declaresAt(found[0], v.PAddr()) {
			v.Replace(v.Args[0])
			continue
		}
		v.SetArg(1, found[0])
		v.SetScope(found[0].Scope())
		if i := v.ScopeIndex() - 1; v.IsRestrict() {
			v.SetArg(i, f.Module.Int(v.Args[i].Type, found[0].ObjID()))
		}
	}
}

// declares reports whether a variable has a restrict pointer at an offset. Without a layout, any pointer in it is one.
func declares(decl *ir.Value, offset int64) bool {
	layout := decl.Meta.Get(ir.MetaLayout)
	return layout == nil || inOffsets(layout, offset, ir.MaxNesting)
}

// declaresAt is like declares, for an address in the variable. One element of an array is like any other.
func declaresAt(decl, addr *ir.Value) bool {
	var offset int64
	for ; decl.Meta.Get(ir.MetaLayout) != nil && addr != alias.Base(addr); addr = addr.Args[0] {
		if addr.Op == ir.OpGEP {
			step, _ := decl.Block.Func.Module.Layout.ConstantOffset(addr)
			offset += step
		}
	}
	return declares(decl, offset)
}
