package sanitize

import (
	"cmp"
	"fmt"
	"slices"

	"fullrestrict/ir"
)

// Under -fsanitize=alias-scopes, each execution of a function has its own
// instance of every scope that the function lists, and a declaration starts a
// new one. Two accesses conflict if they overlap, one writes, and stock LLVM
// would call them apart by instances that both fall under.

func hasFacts(v *ir.Value) bool {
	return v.Meta.Get(ir.MetaAliasScope) != nil || v.Meta.Get(ir.MetaNoAlias) != nil
}

// A scope is one that some instruction of a function lists.
type scope struct {
	domain, index int
	name          string
}

// numberScopes numbers the scopes of a function, a domain at a time.
func (fn *function) numberScopes() {
	var nodes []*ir.Node
	fn.scopes = map[*ir.Node]scope{}
	domains := map[*ir.Node]int{}
	for v := range fn.Instrs() {
		for _, n := range slices.Concat(v.Meta.Get(ir.MetaAliasScope).Nodes(), v.Scopes()) {
			if _, known := fn.scopes[n]; known || n.Domain() == nil {
				continue
			}
			if domains[n.Domain()] == 0 {
				domains[n.Domain()] = len(domains) + 1
			}
			name := cmp.Or(n.ScopeName(), n.At(0).Str(), fmt.Sprint(n))
			fn.scopes[n], nodes = scope{domain: domains[n.Domain()], name: name}, append(nodes, n)
		}
	}
	slices.SortStableFunc(nodes, func(a, b *ir.Node) int { return fn.scopes[a].domain - fn.scopes[b].domain })
	for i, n := range nodes {
		s := fn.scopes[n]
		s.index = i
		fn.scopes[n] = s
	}
}

// facts returns the Facts of an instruction, or nil if it has none to check.
func (fn *function) facts(v *ir.Value) *ir.Value {
	if len(fn.scopes) == 0 || !hasFacts(v) {
		return nil
	}
	fields := make([]*ir.Value, 2)
	for i, kind := range []string{ir.MetaAliasScope, ir.MetaNoAlias} {
		var list []scope
		for _, n := range v.Meta.Get(kind).Nodes() {
			if s, ok := fn.scopes[n]; ok {
				list = append(list, s)
			}
		}
		slices.SortFunc(list, func(a, b scope) int { return a.index - b.index })
		list = slices.Compact(list)
		fields[i] = fn.u32(int64(len(list)))
		for _, s := range list {
			fields = append(fields, fn.u32(int64(s.domain)), fn.u32(int64(s.index)), fn.text(s.name))
		}
	}
	return fn.record(fields...)
}

// renewScopes instruments the declarations of scopes. In stock IR, one that
// another dominates starts nothing: LLVM does not tell the accesses after it from
// those before, so an unroller that leaves one has shared the scope. Our own
// lowering declares a scope wherever one of the pointers behind it starts anew.
func (fn *function) renewScopes(instrs []*ir.Value) {
	first := map[*ir.Node][]*ir.Value{}
	for _, v := range instrs {
		if v.Intrinsic() != ir.ScopeDecl || len(v.CallArgs()) != 1 {
			continue
		}
		for _, n := range v.Args[0].Node.Nodes() {
			s, listed := fn.scopes[n]
			dominates := func(d *ir.Value) bool { return fn.cfg.Dominates(d.Block, v.Block) }
			if listed && (fn.input == lowered || !slices.ContainsFunc(first[n], dominates)) {
				first[n] = append(first[n], v)
				fn.call(ir.Before(v), rtRenew, fn.frame, fn.int(int64(s.index)))
			}
		}
	}
}

// lendScopes makes the facts of a call hold for every access that the callee makes.
func (fn *function) lendScopes(call *ir.Value) {
	if facts := fn.facts(call); facts != nil && !call.HasFlag("musttail") && call.Op != ir.OpCallBr {
		handle := fn.call(ir.Before(call), rtCall, fn.site(site{place: fn.placeOf(fn.Func, call), table: facts}))
		fn.call(fn.after(call), rtEnd, handle)
	}
}

// markNoAliasParameters declares the parameters that have the noalias attribute, which is a fact too.
func (fn *function) markNoAliasParameters() {
	for i, param := range fn.Params {
		if attrs := fn.m.Attrs(param.Text); !attrs.Has("noalias") || attrs.Has("sret", "byval") || param.Unused() {
			continue
		}
		v := &variable{place: fn.placeAt(fn.Func, fn.Subprogram(), param.Pos), name: cmp.Or(ir.Unquote(param.Name), fmt.Sprint("parameter ", i+1))}
		uses := slices.Clone(param.Uses())
		b := ir.Before(afterAllocas(fn.Entry()))
		fn.mark(b, mark{kind: declares, variable: v})
		assigned := fn.markValue(b, param, mark{kind: assigns, variable: v})
		for _, u := range uses {
			if !u.User.IsDebug() {
				u.User.SetArg(int(u.Index), assigned)
			}
		}
	}
}
