package pass

// Simplify folds integer arithmetic on constants, and the branches that it
// decides; joins a block to its only predecessor; and removes what is dead.
//
//	%c = icmp slt i32 0, 4
//	br i1 %c, label %body, label %exit     =>     (the instructions of %body)
//
// It is there to give the other passes straight-line code and plain trip
// counts, and leaves everything cleverer to LLVM. Folding an overflow that is
// poison to a number is sound, since poison may become any value.

import (
	"slices"

	"fullrestrict/ir"
)

func simplify(f *ir.Func) {
	for changed := true; changed; {
		changed = false
		for _, b := range pruneBlocks(f).Order {
			for v := range b.Instrs() {
				if with := fold(v); with != nil && with != v {
					v.Replace(with)
				}
			}
			changed = foldBranch(b) || changed
		}
	}
	mergeBlocks(f)
	removeDead(f)
}

// pruneBlocks removes the blocks that cannot be reached, and returns the flow graph of the rest.
func pruneBlocks(f *ir.Func) *ir.CFG {
	g := ir.NewCFG(f)
	if len(g.Order) == len(f.Blocks) {
		return g
	}
	for _, b := range f.Blocks {
		if !g.Reachable(b) && b.AddressTaken { // it must stay, but need not do anything
			for _, succ := range b.Succs() {
				succ.RemoveEdge(b)
			}
			for v := range b.Instrs() {
				v.Remove()
			}
			ir.AtEnd(b).New(ir.OpUnreachable, ir.Void)
		}
	}
	f.RemoveBlocks(func(b *ir.Block) bool { return !g.Reachable(b) && !b.AddressTaken })
	return ir.NewCFG(f)
}

// fold returns a simpler value that an instruction equals, or nil.
func fold(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpPhi:
		var only *ir.Value
		for _, arg := range v.Args {
			if arg != v && only != nil && arg != only {
				return nil
			} else if arg != v {
				only = arg
			}
		}
		return only
	case ir.OpSelect:
		if v.Args[0].Op == ir.OpInt {
			return v.Args[2+v.Args[0].Int]
		}
	case ir.OpICmp:
		if n, ok := compare(v.Predicate(), 0, 0); ok && v.Args[0] == v.Args[1] && v.Type == ir.I1 {
			return v.Block.Func.Module.Int(ir.I1, n)
		}
	case ir.OpExtractValue:
		for from := v.Args[0]; from.Op == ir.OpInsertValue; from = from.Args[0] {
			if from.Text == v.Text {
				return from.Args[1]
			} else if from.Indices()[0] == v.Indices()[0] {
				break
			}
		}
	case ir.OpBitcast:
		if from := v.Args[0]; from.Op == ir.OpBitcast && from.Args[0].Type == v.Type {
			return from.Args[0]
		}
	}
	if !v.Op.IsPure() || len(v.Args) > 2 || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op != ir.OpInt }) {
		return nil
	}
	if n, ok := Evaluate(v, v.Args[0].Int, v.Args[len(v.Args)-1].Int); ok {
		return v.Block.Func.Module.Int(v.Type, n)
	}
	return nil
}

// Evaluate computes an integer instruction from its operands, which, like the result, are sign-extended.
func Evaluate(v *ir.Value, x, y int64) (n int64, ok bool) {
	width := v.Args[0].Type.Bits
	if v.Type.Kind != ir.KindInt || v.Args[0].Type.Kind != ir.KindInt || width > 64 || v.Type.Bits > 64 {
		return 0, false
	}
	ux, uy := uint64(x)<<(64-width)>>(64-width), uint64(y)<<(64-width)>>(64-width)
	switch shifts := uy < uint64(width); {
	case v.Op == ir.OpAdd:
		n = x + y
	case v.Op == ir.OpSub:
		n = x - y
	case v.Op == ir.OpMul:
		n = x * y
	case v.Op == ir.OpAnd:
		n = x & y
	case v.Op == ir.OpOr:
		n = x | y
	case v.Op == ir.OpXor:
		n = x ^ y
	case v.Op == ir.OpShl && shifts:
		n = x << uy
	case v.Op == ir.OpLShr && shifts:
		n = int64(ux >> uy)
	case v.Op == ir.OpAShr && shifts:
		n = x >> uy
	case v.Op == ir.OpSDiv && y > 0:
		n = x / y
	case v.Op == ir.OpSRem && y > 0:
		n = x % y
	case v.Op == ir.OpUDiv && uy > 0:
		n = int64(ux / uy)
	case v.Op == ir.OpURem && uy > 0:
		n = int64(ux % uy)
	case v.Op == ir.OpTrunc, v.Op == ir.OpSExt:
		n = x
	case v.Op == ir.OpZExt:
		n = int64(ux)
	case v.Op == ir.OpICmp:
		return compare(v.Predicate(), x, y)
	default:
		return 0, false
	}
	return n << (64 - v.Type.Bits) >> (64 - v.Type.Bits), true
}

// compare evaluates a predicate. Sign extension keeps the unsigned order too.
func compare(predicate string, x, y int64) (n int64, ok bool) {
	less, greater := x < y, x > y
	if predicate[0] == 'u' {
		less, greater = uint64(x) < uint64(y), uint64(x) > uint64(y)
	}
	var holds bool
	switch predicate {
	case "eq":
		holds = x == y
	case "ne":
		holds = x != y
	case "slt", "ult":
		holds = less
	case "sle", "ule":
		holds = !greater
	case "sgt", "ugt":
		holds = greater
	case "sge", "uge":
		holds = !less
	default:
		return 0, false
	}
	if holds {
		return -1, true
	}
	return 0, true
}

func foldBranch(b *ir.Block) bool {
	v := b.Last()
	if v.Op != ir.OpBr && v.Op != ir.OpSwitch || len(v.Args) == 0 || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op != ir.OpInt }) {
		return false
	}
	taken := int(1 + v.Args[0].Int)
	if v.Op == ir.OpSwitch {
		taken = 1 + slices.IndexFunc(v.Args[1:], func(c *ir.Value) bool { return c.Int == v.Args[0].Int })
	}
	takeEdge(v, taken)
	return true
}

// takeEdge replaces a terminator with a branch along one of its edges.
func takeEdge(v *ir.Value, taken int) {
	for i, succ := range v.Targets {
		if i != taken {
			succ.RemoveEdge(v.Block)
		}
	}
	ir.Before(v).Br(v.Targets[taken]).Meta.Set("llvm.loop", v.Meta.Get("llvm.loop"))
	v.Remove()
}

func mergeBlocks(f *ir.Func) {
	g := ir.NewCFG(f)
	for _, b := range g.Order {
		for last := b.Last(); last != nil && last.Op == ir.OpBr && len(last.Targets) == 1; last = b.Last() {
			next := last.Targets[0]
			if len(g.Preds(next)) != 1 || next.AddressTaken || next == b {
				break
			}
			last.Remove()
			for v := range next.Instrs() {
				if v.Op == ir.OpPhi {
					v.Replace(v.Args[0])
				} else {
					b.Append(v)
				}
			}
			for _, succ := range b.Succs() {
				succ.RenamePred(next, b)
			}
		}
	}
	f.RemoveBlocks(func(b *ir.Block) bool { return b.Last() == nil })
}

// removeDead removes the instructions that have no effect and that nothing with an effect depends on.
func removeDead(f *ir.Func) {
	sweep(f, func(v *ir.Value) bool {
		switch in := v.Intrinsic(); {
		case in == ir.NoAliasDecl:
			return v.Args[0].IsConst()
		case v.Op == ir.OpLoad:
			return v.IsSimple() && v.Pos == 0 // one that the text has may be there to be looked at
		}
		// A debugger can still show a value that is computed and never used.
		described := slices.ContainsFunc(v.Uses(), func(u ir.Use) bool { return u.User.IsDebug() })
		return v.Intrinsic().IsDialect() || v.Op == ir.OpPhi || v.Op.IsPure() && !described
	})
}

// sweep removes the removable instructions that no other kind depends on.
func sweep(f *ir.Func, removable func(*ir.Value) bool) {
	live := make([]bool, f.NumValues())
	var work []*ir.Value
	for v := range f.Instrs() {
		if !v.IsDebug() && !removable(v) {
			live[v.ID], work = true, append(work, v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args {
			if !arg.IsConst() && !live[arg.ID] {
				live[arg.ID], work = true, append(work, arg)
			}
		}
	}
	for v := range f.Instrs() {
		if live[v.ID] || v.IsDebug() {
			continue
		}
		if v.IsRestrict() || v.Intrinsic() == ir.ArgGuard { // for the debug records that use it
			v.ReplaceUses(v.Args[0])
		}
		v.Remove()
	}
}
