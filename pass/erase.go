package pass

// This file is the last step of lower: it leaves IR that stock LLVM accepts.

import (
	"slices"

	"fullrestrict/ir"
)

// dialectScopes returns the scopes that, in a !noalias list of f, mean "in force".
// Any other scope there is a stock one, and means "does not alias".
func dialectScopes(f *ir.Func) map[*ir.Node]bool {
	scopes := map[*ir.Node]bool{}
	if unknown := f.UnknownScope(); unknown != nil {
		scopes[unknown] = true
	}
	for v := range f.Instrs() {
		if v.Intrinsic().IsDialect() && v.ScopeIndex() >= 0 {
			scopes[v.Scope()] = true
		}
	}
	return scopes
}

// erase removes the dialect's intrinsics, operands and attachments. A !noalias
// list keeps only the stock scopes that some access belongs to.
func erase(f *ir.Func, dialect map[*ir.Node]bool) {
	converted := usesDialect(f)
	f.Meta.Set(ir.MetaNoAlias, nil)
	stock := map[*ir.Node]bool{}
	lists := map[*ir.Node]*ir.Node{}
	for v := range f.Instrs() {
		for _, scope := range v.Meta.Get(ir.MetaAliasScope).Nodes() {
			stock[scope] = !dialect[scope]
		}
	}
	for v := range f.Instrs() {
		switch in := v.Intrinsic(); {
		case in == ir.NoAliasDecl, in == ir.ScopeDecl && !stock[v.Scope()]:
			v.Remove()
			continue
		case in.IsDialect():
			v.Replace(v.Args[0])
			continue
		case v.Provenance() != nil:
			v.SetProvenance(nil)
		}
		v.Meta.Set(ir.MetaIndirect, nil)
		old := v.Meta.Get(ir.MetaNoAlias)
		if _, known := lists[old]; !known {
			scopes := slices.DeleteFunc(old.Nodes(), func(scope *ir.Node) bool { return !stock[scope] })
			if lists[old] = old; len(scopes) < len(old.Fields()) {
				lists[old] = f.Module.ScopeList(scopes...)
			}
		}
		v.Meta.Set(ir.MetaNoAlias, lists[old])
	}
	if converted { // for the twins of phis and selects
		removeDead(f)
	}
}
