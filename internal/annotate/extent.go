package annotate

import (
	"slices"

	"fullrestrict/ir"
)

// A scopeList is a list of scopes that shares its start with others. Nil is the empty list.
type scopeList struct {
	rest   *scopeList
	scope  *ir.Node
	length int
	node   *ir.Node
}

func (l *scopeList) len() int {
	if l == nil {
		return 0
	}
	return l.length
}

func (l *scopeList) scopes() (scopes []*ir.Node) {
	for ; l != nil; l = l.rest {
		scopes = append(scopes, l.scope)
	}
	return scopes
}

// extents works out which declared scopes are in force at each instruction.
type extents struct {
	cfg     *ir.CFG
	inForce map[*ir.Value]*scopeList
}

// ends reports whether a variable's block is over at an instruction. Lifetime
// markers bound most blocks; debug scopes also bound those that have none.
func (v *Variable) ends(at *ir.Value) bool {
	return at.Intrinsic() == ir.LifetimeEnd && at.Marked().StripCasts() == v.Storage || !at.IsDebug() && v.outside(at)
}

// outside reports whether an instruction's place in the source is outside the variable's block.
func (v *Variable) outside(at *ir.Value) bool {
	block := lexicalBlock(v.Entry.Ref("scope"))
	loc := at.Loc()
	if block.Kind() != "DILexicalBlock" {
		return false
	}
	if loc == nil {
		return at.TakesScopes() && !onStack(at)
	}
	for loc.Ref("inlinedAt") != nil {
		loc = loc.Ref("inlinedAt")
	}
	scope := loc.Ref("scope")
	for scope != block && (scope.Kind() == "DILexicalBlock" || scope.Kind() == "DILexicalBlockFile") {
		scope = scope.Ref("scope")
	}
	return scope != block
}

// redeclared reports whether a goto may reach v's declaration again without
// leaving its block. In C that is still one promise, but a decl would start another.
func (v *Variable) redeclared(g *ir.CFG, labels []*ir.Value) bool {
	home := v.declare.Block
	below := func(b *ir.Block) bool { return b.Last().Loc().Get("line").Int() > v.Entry.Get("line").Int() }
	return !v.isParam() && slices.ContainsFunc(labels, func(label *ir.Value) bool {
		if v.outside(label) || !g.ShareCycle(label.Block, home) || g.Precedes(v.declare, label) {
			return false
		}
		// A loop around the block comes to the label as the first time did, by way of its dominator.
		entry := g.Idom(label.Block)
		back := slices.ContainsFunc(g.Preds(label.Block), below) || reaches(home, label.Block, entry)
		return back && (label.Block == home || reaches(label.Block, home, entry))
	})
}

// reaches reports whether a path leads from the end of one block to another, and not through a third.
func reaches(from, to, avoided *ir.Block) bool {
	seen := map[*ir.Block]bool{avoided: true}
	for work := []*ir.Block{from}; len(work) > 0 && !seen[to]; work = work[1:] {
		for _, b := range work[0].Succs() {
			if !seen[b] {
				seen[b], work = true, append(work, b)
			}
		}
	}
	return seen[to]
}

// onStack reports whether v accesses a stack slot by name, as the code that clang adds without a place does.
func onStack(v *ir.Value) bool { return v.Addr() != nil && base(v.Addr()).Op == ir.OpAlloca }

func lexicalBlock(scope *ir.Node) *ir.Node {
	for scope.Kind() == "DILexicalBlockFile" {
		scope = scope.Ref("scope")
	}
	return scope
}

// add puts a variable's scope in force at each instruction that, on every path,
// follows its declaration with no end of its block in between.
func (e *extents) add(v *Variable, scope *ir.Node) {
	home := v.Decl.Block
	// runs holds each block that the scope reaches, and whether it lasts to that block's end.
	runs := map[*ir.Block]bool{home: v.stop(v.Decl) == nil}
	reached := []*ir.Block{home}
	for i := 0; i < len(reached); i++ {
		if !runs[reached[i]] {
			continue
		}
		for _, b := range reached[i].Succs() {
			if _, seen := runs[b]; !seen && e.cfg.Dominates(home, b) {
				runs[b], reached = v.stop(b.First()) == nil, append(reached, b)
			}
		}
	}
	// A block that can also be entered from outside the scope is outside it, and so is what follows.
	outside := map[*ir.Block]bool{}
	var exclude func(b *ir.Block)
	exclude = func(b *ir.Block) {
		if _, seen := runs[b]; seen && b != home && !outside[b] {
			outside[b] = true
			for _, succ := range b.Succs() {
				exclude(succ)
			}
		}
	}
	for _, b := range reached[1:] {
		for _, pred := range e.cfg.Preds(b) {
			if !runs[pred] && e.cfg.Reachable(pred) {
				exclude(b)
			}
		}
	}
	longer := map[*scopeList]*scopeList{}
	for _, b := range reached {
		from := b.First()
		if b == home {
			from = v.Decl
		}
		for at, stop := from, v.stop(from); at != stop && !outside[b]; at = at.Next() {
			list := e.inForce[at]
			if longer[list] == nil {
				longer[list] = &scopeList{rest: list, scope: scope, length: list.len() + 1}
			}
			e.inForce[at] = longer[list]
		}
	}
}

// stop returns the first instruction from one on, in its block, at which v's block is over, or nil.
func (v *Variable) stop(from *ir.Value) *ir.Value {
	for from != nil && (from == v.Decl || !v.ends(from)) {
		from = from.Next()
	}
	return from
}

// write gives each access of a function the list of its scopes.
func (e *extents) write(f *ir.Func, unknown *ir.Node) {
	none := &scopeList{}
	for v := range f.Instrs() {
		if !v.TakesScopes() {
			continue
		}
		list := e.inForce[v]
		if list == nil {
			list = none
		}
		if list.node == nil {
			scopes := e.inForce[v].scopes()
			if unknown != nil {
				scopes = append(scopes, unknown)
			}
			list.node = f.Module.ScopeList(scopes...)
		}
		if v.Meta.Get(ir.MetaNoAlias) == nil {
			v.Meta.Set(ir.MetaNoAlias, list.node)
		} else {
			f.Module.AddScopes(v, list.node.Nodes()...)
		}
	}
}
