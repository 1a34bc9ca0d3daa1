package sanitize

import (
	"hash/fnv"
	"slices"

	"fullrestrict/ir"
)

// Origins cross a call in thread-local slots. The caller names the callee
// beside the arguments' origins, and the callee gives each result's value beside
// its origin. Either side that finds something else there knows that code which
// is not instrumented stood in between, and takes the pointers as unknown.

// inSight reports whether a call surely runs instrumented code of this module.
func (p *program) inSight(call *ir.Value) bool {
	f := call.CalledFunc()
	return f != nil && p.functions[f] != nil && !f.Interposable() &&
		!f.Is("linkonce_odr") && !f.Is("weak_odr") && !f.Is("available_externally")
}

// tag returns what names a callee in the slots: its address, unless it may have none.
func (p *program) tag(callee *ir.Value) *ir.Value {
	if callee.Op != ir.OpGlobal || callee.Global.Func == nil {
		return callee
	}
	if f := callee.Global.Func; !f.Is("available_externally") && !f.Attributes().Has("alwaysinline") {
		return callee
	}
	hash := fnv.New64a()
	hash.Write([]byte(callee.Global.Name))
	return p.int(int64(hash.Sum64()))
}

// receiveArguments gives the parameters their origins.
func (fn *function) receiveArguments() {
	if !slices.ContainsFunc(fn.Params, func(p *ir.Value) bool { return p.Type.IsPointer() }) {
		return
	}
	b := ir.Before(fn.start)
	named, self := fn.get(b, hotCallee), fn.i64(b, fn.tag(fn.Value))
	fn.set(b, hotCallee, fn.int(0))
	meant, stranger := b.ICmp("eq", named, self), fn.trusted(b, named, self, fn.int(0), true)
	for i, param := range fn.Params {
		if !param.Type.IsPointer() {
			continue
		}
		// The slot of an argument in memory holds the address that it was copied from.
		copied := fn.byval(param)
		word := stranger
		if copied != nil {
			word = fn.int(0)
		}
		if i < argumentSlots {
			word = b.New(ir.OpSelect, ir.I64, meant, fn.get(b, hotArguments+i), word)
		} else if copied == nil {
			word = fn.call(b, rtUnknown, fn.bool(true))
		}
		if copied == nil {
			fn.origins[originKey{root: param}] = word
			continue
		}
		size := fn.int(fn.m.Layout.Size(copied))
		if fn.call(b, rtFresh, param, size); copied.HoldsPointer() {
			fn.call(b, rtPassed, param, word, size)
		}
	}
}

// passArguments instruments a call of a function that the sanitizer knows nothing special of.
func (fn *function) passArguments(call *ir.Value) {
	fixed, hidden := len(call.CallArgs()), !fn.inSight(call)
	if call.Call.Sig != nil {
		fixed = len(call.Call.Sig.Fields)
	}
	words := map[int]*ir.Value{}
	for i, arg := range call.CallArgs() {
		if !arg.Type.HoldsPointer() {
			continue
		}
		slotted := arg.Type.IsPointer() && i < min(fixed, argumentSlots) && call.Callee().Op != ir.OpAsm
		if fn.m.ArgAttrs(call, i).Has("byval") {
			words[i] = arg
		} else if words[i] = fn.int(0); slotted {
			words[i] = fn.origin(arg)
		}
		if !slotted {
			delete(words, i)
		}
		if hidden || !slotted {
			fn.escape(arg)
		}
	}
	b := ir.Before(call)
	for i := range argumentSlots {
		if words[i] != nil {
			fn.set(b, hotArguments+i, words[i])
		}
	}
	if len(words) > 0 {
		fn.set(b, hotCallee, fn.tag(call.Callee().StripCasts()))
	}
	for i := range min(len(fn.leaves(call.Type)), resultSlots) {
		fn.set(b, hotResults+2*i, fn.int(-1))
	}
	if call.HasFlag("musttail") || call.Op == ir.OpCallBr {
		return
	}
	if call.Type.HoldsPointer() && !call.Unused() { // before another call takes the slots
		for _, l := range fn.leaves(call.Type) {
			fn.originAt(call, l.path)
		}
	}
	if hidden {
		b := fn.after(call)
		fn.set(b, hotUnseen, fn.get(b, hotEra))
		if len(words) > 0 {
			fn.forgetOutputs(b, call)
		}
	}
}

// forgetOutputs follows a call that may have stored, out of sight, to the local
// pointers whose addresses it got. The value may be the old one with a new origin.
func (fn *function) forgetOutputs(b ir.Builder, call *ir.Value) {
	for _, arg := range call.CallArgs() {
		if slot := arg.StripCasts(); slot.Op == ir.OpAlloca && slot.Elem.IsPointer() {
			unseen := b.ICmp("ne", fn.get(b, hotCallee), fn.int(0))
			fn.call(b, rtForget, slot, b.New(ir.OpSelect, ir.I64, unseen, fn.int(8), fn.int(0)))
		}
	}
}

// resultOrigin returns the origin of a pointer that a call returned, or nil if it is unknown.
func (fn *function) resultOrigin(b ir.Builder, call *ir.Value, path string) *ir.Value {
	if lib := fn.libraryCall(call); lib != nil && lib.allocates != nil {
		return fn.int(0)
	} else if lib != nil && lib.returnsFirst {
		return fn.origin(call.Args[0])
	} else if lib != nil || call.IsIntrinsic() || call.Callee().Op == ir.OpAsm {
		return nil
	}
	for i, l := range fn.leaves(call.Type) {
		if l.path == path && i < resultSlots {
			origin := fn.trusted(b, fn.get(b, hotResults+2*i), l.in(b, call), fn.get(b, hotResults+2*i+1), fn.inSight(call))
			if fn.isRead(call) {
				return fn.call(b, rtAdopt, origin)
			}
			return origin
		}
	}
	return nil
}

// returnOrigins leaves the origins of a function's result for its caller.
func (fn *function) returnOrigins(ret *ir.Value) {
	value, b := ret.Args[0], ir.Before(ret)
	if !fn.Local() {
		fn.escape(value)
	}
	for i, l := range fn.leaves(value.Type) {
		if i < resultSlots {
			origin := fn.originAt(value, l.path)
			fn.set(b, hotResults+2*i, l.in(b, value))
			fn.set(b, hotResults+2*i+1, origin)
		}
	}
}
