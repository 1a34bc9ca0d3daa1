package pass

// Inline brings into one function the accesses that a restrict pointer covers:
// those in accessors, constructors and small helpers. It goes through the call
// graph from the leaves up, and cleans each function up before its callers
// measure it. It inlines little that LLVM would not inline next.
//
// A function without restrict of its own is taken up if it calls one that
// returns a restrict member, or if it calls in a loop one whose scopes would
// repeat there, since only the caller can tell which facts outlast an iteration.

import (
	"slices"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// Sizes, in instructions.
const (
	tinySize      = 12   // is inlined even for size
	smallSize     = 60   // LLVM inlines about this much
	likelySize    = 100  // and this much may shrink to that
	constantSize  = 150  // if it is given a restrict pointer, or its trip count
	soleSize      = 1500 // at the only call, or if it is marked always_inline
	closeLookSize = 1200 // as clang wrote it; a larger callee is not even cleaned up
	callerSize    = 30000
)

type inliner struct {
	*unit
	shapes map[*ir.Func]*shape // of the functions that are cleaned up
	atWork map[*ir.Func]bool
	// preparing holds the functions that prepare has not finished. Cleaning up can make a call direct,
	// and so show a recursion that the graph lacks.
	preparing map[*ir.Func]bool
}

func inlineModule(u *unit) error {
	if u.graph == nil {
		return nil
	}
	in := &inliner{u, map[*ir.Func]*shape{}, map[*ir.Func]bool{}, map[*ir.Func]bool{}}
	for _, f := range u.work {
		in.atWork[f] = true
	}
	u.work = u.graph.order
	u.each(func(_ *unit, f *ir.Func) {
		if !u.selective || in.atWork[f] && in.hasOwnFacts(f) || in.callsForFacts(f) {
			in.atWork[f] = true
			in.prepare(f)
		}
	})
	u.work = slices.DeleteFunc(slices.Clone(u.work), func(f *ir.Func) bool { return !in.atWork[f] })
	return nil
}

// hasOwnFacts reports whether f has a restrict pointer that LLVM will not take care of.
func (in *inliner) hasOwnFacts(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Intrinsic() == ir.NoAliasDecl && v.Meta.Get(ir.MetaParameter) == nil || v.IsRestrict() && v.Decl() == nil {
			return true
		}
	}
	return in.graph.looped(f) || in.NoNoaliasArguments
}

// callsForFacts reports whether f calls a function whose facts are worth more in f.
func (in *inliner) callsForFacts(f *ir.Func) bool {
	if !slices.ContainsFunc(in.graph.nodes[f].callees, func(callee *ir.Func) bool { return in.atWork[callee] }) {
		return false
	}
	in.clean(f) // which shows the arguments
	for v := range f.Instrs() {
		callee := v.CalledFunc()
		if !in.atWork[callee] || !in.callable(v) {
			continue
		}
		s := in.prepare(callee)
		scoped := (s.declares || s.unknown) && in.graph.looped(callee) && (!s.loops || in.shortAt(v, s))
		if (s.returns || scoped) && in.wanted(v) {
			return true
		}
	}
	return false
}

func (in *inliner) clean(f *ir.Func) {
	if in.selective || in.Force { // a pass that is named on its own does one thing
		sroa(in.unit, f)
		simplify(f)
	}
}

// prepare inlines into f what is wanted there, cleans f up, and returns its shape.
func (in *inliner) prepare(f *ir.Func) *shape {
	if s := in.shapes[f]; s != nil {
		return s
	}
	in.preparing[f] = true
	defer delete(in.preparing, f)
	in.clean(f)
	var calls []*ir.Value
	size := 0
	for v := range f.Instrs() {
		callee := v.CalledFunc()
		switch size += cost(v); {
		case !in.graph.transformable(callee) || in.preparing[callee]:
		case in.callable(v) && size < callerSize && in.wanted(v):
			calls, size = append(calls, v), size+in.shapes[callee].size
		case in.selective && in.graph.nodes[callee].size <= closeLookSize:
			in.prepare(callee) // only then can the alias analysis tell what the call touches
		}
	}
	in.current = f
	for _, call := range slices.Backward(calls) { // so that what follows a call has been split off already
		if in.callable(call) { // an earlier one may have brought a personality
			for _, callee := range append(slices.Clip(in.inlined[call.CalledFunc()]), call.CalledFunc()) {
				if in.atWork[callee] && !slices.Contains(in.inlined[f], callee) {
					in.inlined[f] = append(in.inlined[f], callee)
				}
			}
			inlineCall(call)
		}
	}
	if len(calls) > 0 {
		reorder(f)
		in.clean(f)
	}
	in.atWork[f] = in.atWork[f] || in.kept[f] && usesDialect(f) // it will not be put back, so it must be lowered
	in.shapes[f] = in.measure(f)
	return in.shapes[f]
}

// wanted reports whether a call that may be inlined should be.
func (in *inliner) wanted(call *ir.Value) bool {
	callee := call.CalledFunc()
	always := in.m.CallAttrs(call).Has("alwaysinline")
	sole := in.graph.sole(callee)
	if !always && !sole && in.shapes[callee] == nil && in.graph.nodes[callee].size > closeLookSize {
		return false
	}
	s := in.prepare(callee)
	if !s.fitsAt(call) {
		return false
	}
	trusted := slices.ContainsFunc(callee.Params, func(param *ir.Value) bool { return noaliasDecl(in.m, param) != nil })
	switch {
	case always:
		return s.size <= soleSize
	case !in.selective:
		return s.size <= constantSize || sole && s.size <= soleSize
	case trusted && s.opaque:
		return false // LLVM keeps a noalias parameter apart from unknown calls too, and we do not
	case in.Size:
		return s.size <= tinySize || sole && s.size <= smallSize
	case in.shortAt(call, s):
		return s.size <= constantSize
	case trusted && s.loops:
		return false // its attributes do all that we could
	case trusted:
		return in.goesInline(callee, s.size)
	case passesRestrict(call):
		return s.size <= constantSize || sole && s.size <= soleSize
	}
	return s.size <= smallSize || !s.loops && s.declares && in.goesInline(callee, s.size)
}

// goesInline guesses whether LLVM will inline a function of some size into a loop, where a barrier would hurt.
func (u *unit) goesInline(f *ir.Func, size int) bool {
	certain := f.Attributes().Has("alwaysinline") || u.graph.sole(f)
	return size <= likelySize || size <= soleSize && certain && u.graph.nodes[f].inLoop
}

// passesRestrict reports whether a call is given a restrict pointer, or a variable that holds one.
func passesRestrict(call *ir.Value) bool {
	return slices.ContainsFunc(call.CallArgs(), func(arg *ir.Value) bool {
		arg = alias.Strip(arg)
		return arg.IsRestrict() || slices.ContainsFunc(alias.Base(arg).Uses(), func(u ir.Use) bool {
			return u.User.Intrinsic() == ir.NoAliasDecl || u.User.Op == ir.OpStore && u.User.Args[0].IsRestrict()
		})
	})
}
