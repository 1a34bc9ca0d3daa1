package alias_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// A merged access is never apart from anything that either original may alias.
func TestMergeScopes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		m := load(t, "merge.ll", "")
		var scopes []*ir.Node
		for range 3 {
			domain := m.NewDomain("")
			scopes = append(scopes, m.NewScope(domain, ""), m.NewScope(domain, ""))
		}
		subset := func(bits int) *ir.Node {
			return m.ScopeList(slices.DeleteFunc(slices.Clone(scopes), func(s *ir.Node) bool { return bits>>slices.Index(scopes, s)&1 == 0 })...)
		}
		access := func(in, avoids int) *ir.Value {
			v := &ir.Value{}
			v.Meta.Set(ir.MetaAliasScope, subset(in))
			v.Meta.Set(ir.MetaNoAlias, subset(avoids))
			return v
		}
		bits := rapid.SliceOfN(rapid.IntRange(0, 63), 4, 4).Draw(r, "lists")
		x, y, merged := access(bits[0], bits[1]), access(bits[2], bits[3]), access(bits[0], bits[1])
		alias.MergeScopes(m, merged, y)
		// The two lists of a third access act independently, so each is tried in full by itself.
		for list := range 64 {
			for _, third := range []*ir.Value{access(list, 0), access(0, list)} {
				if alias.ScopesDiffer(merged, third) && !(alias.ScopesDiffer(x, third) && alias.ScopesDiffer(y, third)) {
					r.Fatalf("the merge is apart from %v, and an original is not", third.Meta)
				}
			}
		}
		// Dropping everything would pass so far. What both avoid, and the domains of both, must stay.
		if merged.Meta.Get(ir.MetaNoAlias) != subset(bits[1]&bits[3]) {
			r.Fatalf("!noalias is not the intersection")
		}
		for _, domain := range []int{3, 3 << 2, 3 << 4} {
			if third := access(0, domain&(bits[0]|bits[2])); bits[0]&domain != 0 && bits[2]&domain != 0 && !alias.ScopesDiffer(merged, third) {
				r.Fatalf("the merge lost a domain that both originals have")
			}
		}
	})
}
