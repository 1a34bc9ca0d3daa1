package pass

import "fullrestrict/ir"

const metaAccessGroup = "llvm.access.group"

// A cloner copies blocks into a function, for the inliner and the unroller.
type cloner struct {
	f      *ir.Func
	values map[*ir.Value]*ir.Value
	blocks map[*ir.Block]*ir.Block
	// fresh says which scopes the copy gets new ones for.
	fresh func(scope *ir.Node) bool
	nodes map[*ir.Node]*ir.Node // the new scopes, domains and lists
}

func newCloner(f *ir.Func, fresh func(*ir.Node) bool) *cloner {
	return &cloner{f, map[*ir.Value]*ir.Value{}, map[*ir.Block]*ir.Block{}, fresh, map[*ir.Node]*ir.Node{}}
}

// clone appends copies of some blocks to the function, and returns them. An
// instruction that already has a stand-in among the values is not copied.
func (c *cloner) clone(blocks []*ir.Block) []*ir.Block {
	copies := make([]*ir.Block, len(blocks))
	var originals []*ir.Value
	for i, b := range blocks {
		copies[i] = c.f.NewBlock(b.Name)
		c.blocks[b] = copies[i]
		for v := range b.Instrs() {
			if c.values[v] == nil {
				c.values[v], originals = c.f.Copy(v), append(originals, v)
				copies[i].Append(c.values[v])
			}
		}
	}
	for _, old := range originals {
		v := c.values[old]
		for _, arg := range old.Args {
			v.AddArg(c.value(arg))
		}
		for i, target := range v.Targets {
			if b := c.blocks[target]; b != nil {
				v.Targets[i] = b
			}
		}
		c.rescope(v)
	}
	return copies
}

// value returns what stands for v in the copy.
func (c *cloner) value(v *ir.Value) *ir.Value {
	if v.Op == ir.OpArgList {
		list := c.f.Copy(v)
		for _, arg := range v.Args {
			list.AddArg(c.value(arg))
		}
		return list
	}
	if now := c.values[v]; now != nil {
		return now
	}
	return v
}

// rescope moves an instruction to the fresh scopes.
func (c *cloner) rescope(v *ir.Value) {
	for i, a := range v.Meta {
		if a.Kind == ir.MetaNoAlias || a.Kind == ir.MetaAliasScope {
			v.Meta[i].Node = c.list(a.Node)
		}
	}
	if v.ScopeIndex() >= 0 {
		v.SetScope(c.scope(v.Scope()))
	}
}

func (c *cloner) scope(old *ir.Node) *ir.Node {
	if c.nodes[old] == nil {
		if c.nodes[old] = old; c.fresh(old) {
			c.nodes[old] = c.f.Module.NewScope(old.Domain(), old.ScopeName())
		}
	}
	return c.nodes[old]
}

func (c *cloner) list(old *ir.Node) *ir.Node {
	if c.nodes[old] == nil {
		scopes, changed := old.Nodes(), false
		for i, scope := range scopes {
			scopes[i] = c.scope(scope)
			changed = changed || scopes[i] != scope
		}
		if c.nodes[old] = old; changed {
			c.nodes[old] = c.f.Module.ScopeList(scopes...)
		}
	}
	return c.nodes[old]
}

// reorder puts a function's blocks in reverse postorder, as a front end writes them.
func reorder(f *ir.Func) {
	g := ir.NewCFG(f)
	order := g.Order
	for _, b := range f.Blocks {
		if !g.Reachable(b) {
			order = append(order, b)
		}
	}
	f.Blocks = order
}
