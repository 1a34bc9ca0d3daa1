package sanitize

import (
	"slices"

	"fullrestrict/ir"
)

// A function is one that is being instrumented.
type function struct {
	*program
	*ir.Func

	visited  bool // by inlineLeaves
	inlined  bool
	small    bool // see smallSize
	reads    bool // it reads undeclared restrict pointers, so its execution promises
	accessor bool // it returns a pointer based on one of those

	cfg     *ir.CFG
	start   *ir.Value // the first instruction of its own code
	frame   *ir.Value // the handle of its execution, or nil if it needs none
	height  *ir.Value // of the library's stack of variables, once it has begun
	private map[*ir.Value]bool
	merged  map[*ir.Value]*ir.Value // the roots of phis and selects
	origins map[originKey]*ir.Value
	escaped map[*ir.Value]bool // origins
	regions map[*ir.Block]*region
	scopes  map[*ir.Node]scope
	copies  []*ir.Value // the assignments to pointers that are checked inline
	// unmarked holds the allocas of the entry block that live as long as the function.
	unmarked []*ir.Value
}

func afterAllocas(b *ir.Block) *ir.Value {
	v := b.First()
	for v.Op == ir.OpAlloca && (len(v.Args) == 0 || v.Args[0].IsConst()) {
		v = v.Next()
	}
	return v
}

// newSlot returns a new alloca of an i64, for LLVM to put in a register.
func (fn *function) newSlot() *ir.Value { return ir.Before(fn.Entry().First()).Alloca(ir.I64, 8) }

func (fn *function) instrument() {
	if fn.input != dialect {
		fn.markNoAliasParameters()
		fn.numberScopes()
	}
	fn.simplifyEdges()
	fn.mergeRoots()
	fn.findPrivate()
	spans, regions := fn.findLocalPromises()
	fn.mergeRoots()
	regions = append(regions, fn.findRegions()...)

	// Every decision is taken on the function as it is now.
	var instrs []*ir.Value
	var immediate []access
	for _, b := range fn.cfg.Order {
		var list []access
		for v := range b.Instrs() {
			if !v.IsDebug() {
				instrs, list = append(instrs, v), append(list, fn.accessesOf(v)...)
			}
		}
		if r := fn.regions[b]; r != nil {
			list = slices.DeleteFunc(r.redundant(list), r.postpone)
		}
		immediate = append(immediate, list...)
	}

	if fn.wantsIdleBody(instrs) {
		defer fn.chooseBody(fn.copyIdleBody())
	}
	fn.begin(instrs)
	fn.renewScopes(instrs)
	for _, v := range instrs {
		for ; len(immediate) > 0 && immediate[0].at == v; immediate = immediate[1:] {
			fn.checkNow(immediate[0])
		}
		fn.follow(v)
	}
	fn.checkSpans(spans)
	fn.finishRegions(regions)
	for _, v := range fn.copies {
		v.Replace(v.Args[0])
	}
	for v := range fn.Instrs() {
		if fn.marks[v] != nil && v.Op == ir.OpFreeze {
			v.Replace(v.Args[0])
		} else if fn.marks[v] != nil {
			v.Remove()
		}
	}
}

// begin adds the function's prologue.
func (fn *function) begin(instrs []*ir.Value) {
	fn.start = afterAllocas(fn.Entry())
	b := ir.Before(fn.start)
	fn.receiveArguments()

	declares, catches, marked := false, false, map[*ir.Value]bool{}
	for _, v := range instrs {
		if m := fn.marks[v]; m != nil && m.variable != nil && m.variable.handle == nil {
			m.variable.handle, declares = fn.newSlot(), true
			b.Store(fn.int(0), m.variable.handle, 8)
		}
		if v.Intrinsic() == ir.LifetimeStart {
			marked[fn.root(v.Marked())] = true
		}
		catches = catches || v.Op == ir.OpLandingPad
	}
	flags := 0
	if fn.input == stockIR && len(marked) > 0 {
		flags = framePromises | frameLifetimes
	} else if fn.reads || len(fn.scopes) > 0 {
		flags = framePromises
	}
	if flags != 0 || declares {
		s, scopes := site{place: fn.placeAt(fn.Func, fn.Subprogram(), fn.Pos), size: int64(len(fn.scopes)), flags: flags}, fn.int(0)
		if len(fn.scopes) > 0 {
			scopes = ir.Before(fn.Entry().First()).Alloca(fn.m.ArrayOf(s.size, ir.I64), 8)
		}
		fn.frame = fn.call(b, rtEnter, fn.site(s), scopes)
	}
	if catches {
		fn.height = fn.get(b, hotVariables)
	}
	for _, v := range instrs {
		if v.Op != ir.OpAlloca || !fn.watched(v) {
			continue
		}
		at := b
		if v.Block != fn.Entry() || !fn.cfg.Precedes(v, fn.start) {
			at = ir.After(v)
		}
		if !marked[v] || fn.input == stockIR {
			fn.call(at, rtFresh, v, fn.sizeOf(at, v))
		}
		if !marked[v] && v.Block == fn.Entry() && len(v.Args) == 0 {
			fn.unmarked = append(fn.unmarked, v)
		} else if marked[v] && fn.input == stockIR { // it begins dead
			fn.call(at, rtDead, fn.site(site{place: fn.placeOf(fn.Func, v), flags: siteWrite | siteLifetime}), v, fn.sizeOf(at, v))
		}
	}
}

// watched reports whether the library keeps anything about a root that is an alloca.
func (fn *function) watched(root *ir.Value) bool {
	return root.Op == ir.OpAlloca && root.Type.AddrSpace == 0 && fn.m.Layout.Sized(root.Elem) && (!fn.private[root] || root.Elem.HoldsPointer())
}

func (fn *function) sizeOf(b ir.Builder, alloca *ir.Value) *ir.Value {
	size := fn.int(fn.m.Layout.Size(alloca.Elem))
	if len(alloca.Args) > 0 {
		return b.New(ir.OpMul, ir.I64, size, fn.i64(b, alloca.Args[0]))
	}
	return size
}

// follow instruments all that an instruction does besides its own access.
func (fn *function) follow(v *ir.Value) {
	if m := fn.marks[v]; m != nil {
		fn.lowerMark(v, m)
		return
	}
	switch v.Op {
	case ir.OpStore:
		if v.Args[0].Type.HoldsPointer() {
			fn.storeOrigins(v)
		}
	case ir.OpPtrToInt, ir.OpInsertElement, ir.OpCmpXchg, ir.OpAtomicRMW, ir.OpGEP:
		for i, arg := range v.Args {
			if i != v.AddrIndex() && (v.Op != ir.OpGEP || v.Type.Kind == ir.KindVector) {
				fn.escape(arg)
			}
		}
	case ir.OpLandingPad:
		fn.call(ir.After(v), rtCaught, fn.height)
	case ir.OpRet:
		if call := tailCall(v); call != nil {
			fn.leave(ir.Before(call))
			break
		}
		if len(v.Args) > 0 {
			fn.returnOrigins(v)
		}
		fn.leave(ir.Before(v))
	case ir.OpResume:
		fn.leave(ir.Before(v))
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		fn.followCall(v)
	}
}

// tailCall returns the musttail call before a return, or nil.
func tailCall(ret *ir.Value) *ir.Value {
	v := ret.Prev()
	for v != nil && (v.Op == ir.OpBitcast || v.IsDebug()) {
		v = v.Prev()
	}
	if v != nil && v.HasFlag("musttail") {
		return v
	}
	return nil
}

func (fn *function) followCall(v *ir.Value) {
	switch lib := fn.libraryCall(v); {
	case lib != nil:
		fn.checkLibraryCall(v, lib)
	case v.IsLifetime():
		fn.followLifetime(v)
	case isIntrinsic(v, "llvm.va_start"):
		fn.call(ir.After(v), rtVariadic, v.Args[0])
	case v.IsIntrinsic():
		if !isIntrinsic(v, "llvm.prefetch", "llvm.objectsize", "llvm.assume", "llvm.invariant", "llvm.is.constant") && fn.derivedFrom(v) == nil {
			for _, arg := range v.CallArgs() {
				fn.escape(arg)
			}
		}
	case fn.isArithmetic(v):
	case fn.m.CallAttrs(v).Has("returns_twice"):
		slot, before, after := fn.newSlot(), ir.Before(v), fn.after(v)
		before.Store(fn.get(before, hotVariables), slot, 8).Flags = "volatile"
		height := after.Load(ir.I64, slot, 8)
		height.Flags = "volatile"
		fn.call(after, rtJumped, height)
	default:
		fn.lendScopes(v)
		fn.passArguments(v)
	}
}

// followLifetime makes a stack slot start clean, and leave nothing behind.
func (fn *function) followLifetime(v *ir.Value) {
	alloca := v.Marked().StripCasts()
	if !fn.watched(alloca) {
		return
	}
	b := ir.Before(v)
	size, s := fn.sizeOf(b, alloca), fn.accessSite(v, alloca, true)
	s.flags |= siteLifetime
	ends := v.Intrinsic() == ir.LifetimeEnd
	if s.table != nil && ends {
		fn.call(b, rtAccess, fn.site(s), fn.int(0), alloca, size)
	}
	fn.call(b, rtFresh, alloca, size)
	if s.table != nil && !ends {
		fn.call(b, rtAccess, fn.site(s), fn.int(0), alloca, size)
	}
	if ends && fn.input == stockIR && fn.frame != nil {
		fn.call(b, rtDead, fn.site(s), alloca, size)
	}
}

// leave adds the function's epilogue.
func (fn *function) leave(b ir.Builder) {
	if fn.frame != nil {
		fn.call(b, rtEnd, fn.frame)
	}
	for _, alloca := range fn.unmarked {
		fn.call(b, rtFresh, alloca, fn.sizeOf(b, alloca))
	}
}

// memoryAttributes say that a function leaves alone memory which the checks now write.
var memoryAttributes = []string{
	"memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly", "speculatable",
}

// dropFacts removes what LLVM could act on if a promise is broken, and what the checks have made untrue.
func (fn *function) dropFacts() {
	without := func(text string, names ...string) string {
		if attrs := fn.m.Attrs(text); attrs.Has(names...) {
			return attrs.Without(names...)
		}
		return text
	}
	if fn.functions[fn.Func] != nil {
		fn.Attrs = without(fn.Attrs, memoryAttributes...)
	}
	for _, param := range fn.Params {
		if !fn.m.Attrs(param.Text).Has("sret") {
			param.Text = without(param.Text, "noalias")
		}
	}
	for v := range fn.Instrs() {
		v.Meta.Set(ir.MetaNoAlias, nil)
		v.Meta.Set(ir.MetaAliasScope, nil)
		if v.Intrinsic() == ir.ScopeDecl {
			v.Remove()
		} else if fn.functions[v.CalledFunc()] != nil {
			call := *v.Call
			call.Attrs = without(call.Attrs, memoryAttributes...)
			v.Call = &call
		}
	}
}
