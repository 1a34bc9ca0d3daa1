package sanitize

import "fullrestrict/ir"

// An initialiser is no lvalue, so it need not be based on a restrict pointer that
// later points to its variable, as in "int spare = 0; if (!p) p = &spare;". IR does not
// tell it from an assignment, but debug locations do.

// findInitialisers notes the writes that give a stack slot its first value.
func (fn *function) findInitialisers() {
	declares, used := map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}
	for v := range fn.Instrs() {
		if v.Op == ir.OpDebug && v.Text == "declare" {
			declares[v.Args[0]] = v
		}
	}
	for v := range fn.Instrs() {
		if v.IsDebug() || v.IsLifetime() || v.Intrinsic().IsDialect() || fn.derivedFrom(v) != nil {
			continue
		}
		for i, arg := range v.Args {
			slot := fn.root(arg)
			if slot.Op != ir.OpAlloca || used[slot] {
				continue
			}
			if writes := v.Op == ir.OpStore && i == 1 || v.IsMemIntrinsic() && i == 0; writes && initialises(v, arg, declares[slot]) {
				fn.initialisers[v] = true
			} else {
				used[slot] = true
			}
		}
	}
}

// initialises reports whether the first writes to a slot include v, given the slot's debug record, if any.
func initialises(v, address, declare *ir.Value) bool {
	if declare == nil || v.Loc() == nil || v.Loc() == declare.Loc() {
		return true
	}
	// The elements of a list in braces all stand at the brace; an assignment stands at its operator.
	if address = address.StripCasts(); address.Op == ir.OpGEP {
		return address.Loc() == v.Loc()
	}
	return v.Op == ir.OpStore && address.Op == ir.OpAlloca && address.Elem.IsAggregate() && !v.Args[0].Type.IsAggregate()
}
