package alias

import (
	"slices"

	"fullrestrict/ir"
)

func (r ModRef) String() string {
	switch {
	case r.Mod && r.Ref:
		return "ModRef"
	case r.Mod:
		return "Mod"
	case r.Ref:
		return "Ref"
	}
	return "NoModRef"
}

// Touches returns the known accesses of an instruction. Unlike
// [Analysis.Effects], it takes a lifetime marker to write all of its object.
func (a *Analysis) Touches(v *ir.Value) []Access {
	if v.IsLifetime() {
		return []Access{{v, v.Marked(), UnknownSize, false, true}}
	}
	return a.Effects(v).Accesses
}

// Affects returns what an instruction may do to the memory of any of some
// accesses, and the answer that tells most about why. If cautious is set it
// holds back as [Analysis.Apart] does.
func (a *Analysis) Affects(v *ir.Value, cautious bool, accesses ...Access) (r ModRef, why Answer) {
	why = Answer{Result: NoAlias, Reason: NoMemory}
	note := func(answer Answer, mod, ref bool) {
		if why.Result == NoAlias && (answer.Result != NoAlias || why.Reason != ByRestrict) {
			why = answer
		}
		if answer.Result != NoAlias {
			r.Mod, r.Ref = r.Mod || mod, r.Ref || ref
		}
	}
	for _, x := range accesses {
		switch e := a.Effects(v); {
		case !e.Opaque:
		case ScopesDiffer(v, x.Instr):
			note(Answer{Result: NoAlias, Reason: ByScopes}, false, false)
		case a.outOfReach(v, x):
			note(Answer{Result: NoAlias, Reason: ByAddress}, false, false)
		case cautious || !v.Op.IsCall() || a.isFresh(v):
			note(may(OpaqueCall), e.Clobbers, true)
		default:
			note(a.unknownBody(v, x), e.Clobbers, true)
		}
		for _, y := range a.Touches(v) {
			note(query{a: a, cautious: cautious}.accesses(x, y), y.Write, y.Read)
		}
	}
	return r, why
}

// unknownBody compares an access with a call that may use its arguments, and any pointer that it could return.
func (a *Analysis) unknownBody(call *ir.Value, x Access) (answer Answer) {
	for _, pointer := range append([]*ir.Value{call}, call.CallArgs()...) {
		if pointer != call && !pointer.Type.Scalar().IsPointer() {
			continue
		}
		answer = query{a: a}.profiles(a.profile(false, x), a.profile(false, Access{call, pointer, UnknownSize, true, true}))
		if answer.Result != NoAlias {
			if answer.Reason != Escaped {
				answer = may(OpaqueCall)
			}
			break
		}
	}
	return answer
}

// Interferes returns whether v may write memory that w touches (Mod) or read memory that w writes (Ref).
func (a *Analysis) Interferes(v, w *ir.Value, cautious bool) (r ModRef, why Answer) {
	if !a.Effects(w).Opaque {
		r, why = a.Affects(v, cautious, a.Touches(w)...)
		written := slices.DeleteFunc(slices.Clone(a.Touches(w)), func(x Access) bool { return !x.Write })
		toWritten, _ := a.Affects(v, cautious, written...)
		return ModRef{r.Mod, toWritten.Ref}, why
	}
	if a.Effects(v).Opaque && ScopesDiffer(v, w) {
		return r, Answer{Result: NoAlias, Reason: ByScopes}
	} else if a.Effects(v).Opaque {
		return ModRef{a.Effects(v).Clobbers, a.Effects(w).Clobbers}, may(OpaqueCall)
	}
	_, why = a.Affects(w, cautious, a.Touches(v)...)
	for _, x := range a.Touches(v) {
		back, _ := a.Affects(w, cautious, x)
		r.Mod, r.Ref = r.Mod || x.Write && (back.Mod || back.Ref), r.Ref || x.Read && back.Mod
	}
	return r, why
}
