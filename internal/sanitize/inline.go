package sanitize

import (
	"slices"

	"fullrestrict/ir"
	"fullrestrict/pass"
)

const (
	// smallSize is the size of the largest function that the optimiser might inline, with a margin.
	// An undeclared pointer's promise covers the accesses of callees up to it.
	smallSize = 1000
	// soleSize is the same for a function that may have one caller only.
	soleSize = 6000
	// leafSize is the size of the largest function that is inlined here.
	leafSize = 48
)

func size(f *ir.Func) (n int) {
	for v := range f.Instrs() {
		if !v.IsDebug() {
			n++
		}
	}
	return n
}

// refusesInlining reports whether the source says noinline. At -O0 every function does, so none is believed.
func refusesInlining(f *ir.Func) bool {
	return f.Attributes().Has("noinline") && !f.Attributes().Has("optnone")
}

func isSmall(f *ir.Func) bool {
	if f.Local() || f.Attributes().Has("alwaysinline") {
		return !refusesInlining(f) && size(f) <= soleSize
	}
	return !refusesInlining(f) && size(f) <= smallSize
}

// simplify promotes stack slots, and inlines accessors and other tiny leaves, so that loops show their addresses.
func (p *program) simplify(functions []*function) error {
	if p.input == stockIR {
		return nil
	}
	if err := p.promote(functions); err != nil || p.input != dialect {
		return err
	}
	inlined := false
	for _, fn := range functions {
		fn.inlineLeaves()
		inlined = inlined || fn.inlined
	}
	if inlined {
		return p.promote(functions)
	}
	return nil
}

// promote runs sroa, at -O0 too.
func (p *program) promote(functions []*function) error {
	for _, fn := range functions {
		if attrs := fn.Attributes(); attrs.Has("optnone") {
			defer func(text string) { fn.Attrs = text }(fn.Attrs)
			fn.Attrs = attrs.Without("optnone")
		}
	}
	loads := map[*ir.Value]*ir.Value{}
	for v, m := range p.marks {
		if m.kind == reads && v.Block != nil {
			loads[v] = v.Args[0]
		}
	}
	_, err := pass.Run(p.m, []string{"sroa"}, pass.Options{})
	for v, load := range loads {
		if load.Block == nil { // its holder was a temporary, and is gone
			delete(p.marks, v)
		}
	}
	return err
}

// inlineLeaves works on a function after its callees, and finds whether it reads undeclared pointers.
func (fn *function) inlineLeaves() {
	if fn.visited {
		return
	}
	fn.visited = true
	for v := range fn.Instrs() {
		if callee := fn.functions[v.CalledFunc()]; callee != nil {
			callee.inlineLeaves()
			fn.inlined = fn.inlineLeaf(v, callee) || fn.inlined
		}
	}
	for v := range fn.Instrs() {
		// A holder on the function's own stack is declared, or is a temporary and promises nothing.
		if m := fn.marks[v]; m != nil && m.kind == reads && fn.onStack(v.Args[0].Addr()) {
			delete(fn.marks, v)
			v.Replace(v.Args[0])
			continue
		}
		fn.reads = fn.reads || fn.isRead(v)
	}
	for v := range fn.Instrs() {
		if v.Op == ir.OpRet && len(v.Args) > 0 && fn.small {
			fn.accessor = fn.accessor || fn.yieldsRead(v.Args[0], map[*ir.Value]bool{})
		}
	}
}

func (fn *function) onStack(pointer *ir.Value) bool { return fn.root(pointer).Op == ir.OpAlloca }

// isRead reports whether v reads an undeclared restrict pointer, or gets one from an accessor.
func (fn *function) isRead(v *ir.Value) bool {
	if callee := fn.functions[v.CalledFunc()]; callee != nil {
		return callee.accessor && !slices.ContainsFunc(v.CallArgs(), fn.onStack)
	}
	return fn.marks[v] != nil && fn.marks[v].kind == reads
}

func (fn *function) yieldsRead(v *ir.Value, seen map[*ir.Value]bool) bool {
	if v = fn.root(v); seen[v] {
		return false
	}
	seen[v] = true
	if v.Op == ir.OpPhi || v.Op == ir.OpSelect {
		return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return fn.yieldsRead(arg, seen) })
	}
	return fn.isRead(v)
}

// isLeaf reports whether inlining a function changes nothing that is checked: it
// is one block that calls nothing, declares nothing and leaves its reads to its caller.
func (fn *function) isLeaf() bool {
	attrs := fn.Attributes()
	if len(fn.Blocks) != 1 || fn.Entry().Last().Op != ir.OpRet || fn.Interposable() || fn.Elem.Variadic || size(fn.Func) > leafSize ||
		fn.reads != fn.accessor || attrs.Has("noinline") && !fn.accessor || attrs.Has("strictfp") ||
		slices.ContainsFunc(fn.Params, func(p *ir.Value) bool { return fn.byval(p) != nil }) {
		return false
	}
	for v := range fn.Instrs() {
		harmless := v.IsMemIntrinsic() || isIntrinsic(v, "llvm.x86.", "llvm.aarch64.neon.", "llvm.fmuladd", "llvm.fma.", "llvm.fabs", "llvm.sqrt")
		if v.Op == ir.OpAlloca || v.Op.IsCall() && !harmless || fn.accessor && v.Op == ir.OpStore {
			return false
		}
	}
	return true
}

// inlineLeaf inlines a call if it can, and reports whether it did.
func (fn *function) inlineLeaf(call *ir.Value, callee *function) bool {
	features := callee.Attributes().Get(`"target-features"`) == fn.Attributes().Get(`"target-features"`) || callee.Attributes().Has("alwaysinline")
	if callee == fn || !features || call.Op == ir.OpCallBr || call.HasFlag("musttail") || call.Type != callee.Result() ||
		!slices.EqualFunc(call.CallArgs(), callee.Params, func(a, p *ir.Value) bool { return a.Type == p.Type }) || !callee.isLeaf() {
		return false
	}
	copies := map[*ir.Value]*ir.Value{}
	for i, param := range callee.Params {
		copies[param] = call.Args[i]
	}
	inCaller := func(v *ir.Value) *ir.Value {
		if v.IsConst() {
			return v
		}
		return copies[v]
	}
	var at *ir.Node
	if call.Loc() != nil {
		at = fn.m.NewDistinct("DILocation", call.Loc().Fields()...)
	}
	b := ir.Before(call)
	for v := range callee.Instrs() {
		if v.IsDebug() || v.Op == ir.OpRet {
			continue
		}
		c := b.Insert(fn.Copy(v))
		c.Name, copies[v] = "", c
		c.Meta.Set("dbg", fn.inlinedAt(v.Loc(), at))
		for _, arg := range v.Args {
			c.AddArg(inCaller(arg))
		}
		if m := fn.marks[v]; m != nil {
			fn.marks[c] = m
		}
	}
	if ret := callee.Entry().Last(); len(ret.Args) > 0 {
		call.ReplaceUses(inCaller(ret.Args[0]))
	}
	if call.Op == ir.OpInvoke {
		call.Targets[1].RemoveEdge(call.Block)
		b.Br(call.Targets[0])
	}
	call.Remove()
	return true
}

// inlinedAt returns a callee's debug location as it stands in a caller.
func (p *program) inlinedAt(loc, call *ir.Node) *ir.Node {
	if loc == nil || call == nil {
		return call
	}
	return p.m.NewNode("DILocation", loc.With("inlinedAt", p.inlinedAt(loc.Ref("inlinedAt"), call))...)
}
