package sanitize

import (
	"slices"

	"fullrestrict/ir"
)

// A function with loops that declares no restrict pointer gets a second body,
// which runs if none is in scope on entry. None can come into scope under it, so
// that body checks nothing. It only notes the pointers that it stores, which a
// later block may load.

// maxCopied is the size of the largest function that gets a second body.
const maxCopied = 4000

// wantsIdleBody reports whether a second body pays, and the function can be copied.
func (fn *function) wantsIdleBody(instrs []*ir.Value) bool {
	if len(instrs) > maxCopied || fn.Attributes().Has("optnone", "optsize") || fn.reads || len(fn.copies) > 0 || len(fn.scopes) > 0 ||
		fn.input == stockIR || !slices.ContainsFunc(fn.cfg.Order, fn.cfg.InCycle) {
		return false
	}
	return !slices.ContainsFunc(instrs, func(v *ir.Value) bool {
		return fn.marks[v] != nil || v.Block.AddressTaken || v.Op == ir.OpAlloca && !fn.cfg.Precedes(v, afterAllocas(fn.Entry())) ||
			v.Op.IsCall() && (v.Callee().Op == ir.OpAsm || fn.m.CallAttrs(v).Has("returns_twice", "noduplicate", "convergent"))
	})
}

// copyIdleBody returns the first block of the second body, which nothing enters yet.
func (fn *function) copyIdleBody() *ir.Block {
	blocks, values := map[*ir.Block]*ir.Block{}, map[*ir.Value]*ir.Value{}
	var originals []*ir.Value
	for _, b := range fn.cfg.Order {
		blocks[b] = fn.NewBlock("")
		for v := range b.Instrs() {
			if v.Op != ir.OpAlloca && (v.Op != ir.OpDebug || v.Text == "value" && v.Args[0].Op != ir.OpArgList) {
				values[v], originals = ir.AtEnd(blocks[b]).Insert(fn.Copy(v)), append(originals, v)
				values[v].Name = ""
				values[v].Meta.Set("DIAssignID", nil)
			}
		}
	}
	for _, v := range originals {
		c := values[v]
		for _, arg := range v.Args {
			if values[arg] != nil {
				arg = values[arg]
			}
			c.AddArg(arg)
		}
		for i, target := range v.Targets {
			c.Targets[i] = blocks[target]
		}
	}
	fn.set(ir.Before(blocks[fn.Entry()].First()), hotCallee, fn.int(0))
	for _, v := range originals {
		c := values[v]
		if lib := fn.libraryCall(c); lib != nil && fn.movesPointers(c, lib) {
			fn.call(ir.Before(c), rtCopy, c.Args[0], c.Args[1], c.Args[lib.count])
		} else if c.Op == ir.OpStore && c.Args[0].Type.IsPointer() && c.Addr().Type.AddrSpace == 0 {
			fn.call(ir.After(c), rtStore, c.Addr(), c.Args[0], fn.int(0), fn.bool(false))
		} else if c.Op == ir.OpLandingPad {
			fn.call(ir.After(c), rtCaught, fn.int(0))
		}
	}
	return blocks[fn.Entry()]
}

// chooseBody makes the function begin by choosing between its bodies.
func (fn *function) chooseBody(idle *ir.Block) {
	checked, b := afterAllocas(fn.Entry()).SplitBefore(), ir.AtEnd(fn.Entry())
	b.CondBr(b.ICmp("eq", fn.get(b, hotVariables), fn.int(0)), idle, checked)
}
