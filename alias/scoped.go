package alias

import (
	"slices"

	"fullrestrict/ir"
)

// ScopesDiffer reports whether stock scoped metadata keeps two instructions
// apart: in some domain one of them has scopes, and the other's !noalias lists them all.
func ScopesDiffer(x, y *ir.Value) bool { return avoids(x, y) || avoids(y, x) }

func avoids(x, y *ir.Value) bool {
	scopes := x.Meta.Get(ir.MetaAliasScope).Nodes()
	return slices.ContainsFunc(scopes, func(s *ir.Node) bool {
		missed := func(t *ir.Node) bool { return t.Domain() == s.Domain() && !y.Lists(t) }
		return s.Domain() != nil && !slices.ContainsFunc(scopes, missed)
	})
}

// MergeScopes gives an instruction the scoped metadata for doing the work of
// another as well, so that it is apart only from what both were apart from.
//
// A domain counts only if both have scopes in it. Had one none there, it was
// not apart from anything on that domain's account, and a union would make it so.
func MergeScopes(m *ir.Module, into, other *ir.Value) {
	mine, theirs := into.Meta.Get(ir.MetaAliasScope).Nodes(), other.Meta.Get(ir.MetaAliasScope).Nodes()
	inDomain := func(scopes []*ir.Node, s *ir.Node) bool {
		return slices.ContainsFunc(scopes, func(t *ir.Node) bool { return t.Domain() == s.Domain() })
	}
	scopes := slices.DeleteFunc(slices.Concat(mine, theirs), func(s *ir.Node) bool { return !inDomain(mine, s) || !inDomain(theirs, s) })
	if into.Meta.Get(ir.MetaAliasScope) != other.Meta.Get(ir.MetaAliasScope) {
		into.Meta.Set(ir.MetaAliasScope, m.ScopeList(scopes...))
	}
	if into.Meta.Get(ir.MetaNoAlias) != other.Meta.Get(ir.MetaNoAlias) {
		into.Meta.Set(ir.MetaNoAlias, m.ScopeList(slices.DeleteFunc(into.Scopes(), func(s *ir.Node) bool { return !other.Lists(s) })...))
	}
}
