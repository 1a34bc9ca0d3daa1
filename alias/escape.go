package alias

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

// A flow says what one use of a pointer does with it.
type flow uint8

const (
	stays   flow = iota // it is only dereferenced, compared or described
	spreads             // the user's result is based on it
	leaks               // any later load, call or inttoptr may be based on it
)

func (c *Calls) flow(u ir.Use) flow {
	v, i := u.User, int(u.Index)
	switch v.Op {
	case ir.OpGEP, ir.OpBitcast, ir.OpAddrSpaceCast, ir.OpPhi, ir.OpSelect, ir.OpFreeze,
		ir.OpInsertElement, ir.OpExtractElement, ir.OpShuffleVector:
		return spreads
	case ir.OpICmp, ir.OpDebug, ir.OpArgList, ir.OpLoad:
		return stays
	case ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		if i == v.AddrIndex() || v.Op == ir.OpStore && i > 0 {
			return stays
		}
		return leaks
	}
	switch in := v.Intrinsic(); {
	case in == ir.ArgGuard, i == 0 && (v.IsRestrict() || in == ir.CopyGuard || passesPointer(v)):
		return spreads
	case in.IsDialect(), v.IsLifetime(), v.IsMemIntrinsic(), calls(v, "llvm.assume", "llvm.objectsize", "llvm.is.constant"):
		return stays
	case !v.Op.IsCall() || i >= len(v.CallArgs()):
		return leaks
	}
	attrs := v.Block.Func.Module.ArgAttrs(v, i)
	if attrs.Has("nocapture", "byval") || attrs.Get("captures") == "none" || c.summary(v).param(i)&captures == 0 {
		return stays
	}
	return leaks
}

// calls reports whether v calls an intrinsic whose name starts in one of the given ways.
func calls(v *ir.Value, prefixes ...string) bool {
	return v.Intrinsic() == ir.OtherIntrinsic && len(v.CallArgs()) > 0 &&
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(v.Callee().Global.Name, prefix) })
}

// passesPointer reports whether v is an intrinsic whose result is based on its first operand alone.
func passesPointer(v *ir.Value) bool {
	return calls(v, "llvm.ptrmask", "llvm.launder.invariant.group", "llvm.strip.invariant.group") || isThreadLocal(v)
}

// isThreadLocal reports whether v is the address of this thread's copy of a variable.
func isThreadLocal(v *ir.Value) bool { return calls(v, "llvm.threadlocal.address") }

// walkUses calls visit for each use of a value that is based on one of the given ones, other than to compute another.
func (c *Calls) walkUses(from []*ir.Value, visit func(ir.Use, flow)) {
	seen := map[*ir.Value]bool{}
	for work := from[:len(from):len(from)]; len(work) > 0; work = work[1:] {
		for _, u := range work[0].Uses() {
			if kind := c.flow(u); kind != spreads {
				visit(u, kind)
			} else if !seen[u.User] {
				seen[u.User], work = true, append(work, u.User)
			}
		}
	}
}

// escapes returns the instructions that leak a pointer based on one of the given values.
func (c *Calls) escapes(from ...*ir.Value) (at []*ir.Value) {
	c.walkUses(from, func(u ir.Use, kind flow) {
		if kind == leaks {
			at = append(at, u.User)
		}
	})
	return at
}

// captured reports whether the address of a stack slot, or a noalias parameter, ever leaks.
func (a *Analysis) captured(v *ir.Value) bool {
	at, known := a.captures[v]
	if !known {
		at = a.calls.escapes(v)
		a.captures[v] = at
	}
	return len(at) > 0
}

// Escapes returns the instructions after which a loaded pointer, a call's
// result or an inttoptr may be based on a declared pointer.
func (a *Analysis) Escapes(o *Object) []*ir.Value {
	if o.escapesKnown {
		return o.escapes
	}
	o.escapesKnown = true
	var from []*ir.Value
	for _, twin := range a.declared[o.Scope] {
		if twin == o || !a.differByName(o, twin) {
			from = append(from, twin.Intrinsics...)
		}
	}
	o.escapes = a.calls.escapes(from...)
	if o.InRegister() {
		return o.escapes
	}
	// Whatever can read the variable, other than as a restrict pointer, can copy it.
	storage := roots(o.Intrinsics[0].PAddr())
	a.calls.walkUses(storage, func(u ir.Use, kind flow) {
		v := u.User
		for _, x := range a.Effects(v).Accesses {
			annotated := v.Op == ir.OpLoad && a.reads[v] && allUsesRestrict(v)
			if x.Read && x.Addr == v.Args[u.Index] && !annotated && a.byAddress(a.pure, x, o.read) != NoAlias {
				kind = leaks
			}
		}
		if kind == leaks || a.Effects(v).Opaque {
			o.escapes = append(o.escapes, v)
		}
	})
	for _, s := range storage {
		if !a.isStackSlot(s) {
			o.escapes = append(o.escapes, o.Decl)
		}
	}
	return o.escapes
}

// allUsesRestrict reports whether a load's value goes on only as a restrict
// pointer's, or, after convert, beside such a provenance.
func allUsesRestrict(load *ir.Value) bool {
	converted, direct := false, true
	for _, u := range load.Uses() {
		converted = converted || u.Index == 0 && u.User.Intrinsic() == ir.ProvenanceNoAlias
		direct = direct && (u.User.IsDebug() || u.Index == 0 && u.User.IsRestrict())
	}
	return converted || direct
}

// escapeBefore returns an instruction at which o may have escaped into a root, or nil.
func (a *Analysis) escapeBefore(o *Object, root *ir.Value) *ir.Value {
	if root == nil || root.Block == nil || a.identified(root) || a.IgnoreEscapes {
		return nil
	}
	for _, e := range a.Escapes(o) {
		if e == root || e.Block == nil || a.mayReach(e, root, a.After(o.Decl)) {
			return e
		}
	}
	return nil
}
