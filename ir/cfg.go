package ir

import "slices"

// A CFG is a function's flow graph with its dominator tree. It describes the
// blocks and edges that the function had when it was made.
type CFG struct {
	Func *Func
	// Order holds the blocks that can be reached, in reverse postorder.
	Order []*Block

	nodes     []cfgNode  // by block ID
	ranks     []int32    // by value ID; see Rank
	cycles    []*Block   // by block ID, the first block of its cycles
	frontiers [][]*Block // by block ID
}

type cfgNode struct {
	preds, children []*Block
	idom            *Block
	index           int32 // in Order; -1 if it cannot be reached
	enter, leave    int32 // of a walk of the dominator tree
}

// NewCFG computes the flow graph of a loaded function.
func NewCFG(f *Func) *CFG {
	g := &CFG{Func: f, nodes: make([]cfgNode, f.numBlocks)}
	for i := range g.nodes {
		g.nodes[i].index = -1
	}
	g.order()
	for _, b := range f.Blocks {
		for _, succ := range b.Succs() {
			g.nodes[succ.ID].preds = append(g.nodes[succ.ID].preds, b)
		}
	}
	g.dominators()
	return g
}

func (g *CFG) order() {
	type frame struct {
		b    *Block
		left int // successors not yet visited; the last goes first, to keep the text's order
	}
	entry := g.Func.Entry()
	stack := []frame{{entry, len(entry.Succs())}}
	g.nodes[entry.ID].index = 0
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			g.Order, stack = append(g.Order, top.b), stack[:len(stack)-1]
			continue
		}
		top.left--
		if succ := top.b.Succs()[top.left]; g.nodes[succ.ID].index < 0 {
			g.nodes[succ.ID].index = 0
			stack = append(stack, frame{succ, len(succ.Succs())})
		}
	}
	slices.Reverse(g.Order)
	for i, b := range g.Order {
		g.nodes[b.ID].index = int32(i)
	}
}

// dominators iterates to a fixed point, by the method of Cooper, Harvey and Kennedy.
func (g *CFG) dominators() {
	entry := g.Order[0]
	for changed := true; changed; {
		changed = false
		for _, b := range g.Order[1:] {
			var idom *Block
			for _, pred := range slices.Backward(g.Preds(b)) {
				if pred != entry && g.Idom(pred) == nil {
					continue
				}
				if idom == nil {
					idom = pred
				}
				idom = g.CommonDominator(idom, pred)
			}
			if g.nodes[b.ID].idom != idom {
				g.nodes[b.ID].idom, changed = idom, true
			}
		}
	}
	// A subtree takes a range of numbers. Children follow their parent in Order.
	for _, b := range slices.Backward(g.Order) {
		n := &g.nodes[b.ID]
		if n.leave++; n.idom != nil {
			g.nodes[n.idom.ID].leave += n.leave
		}
	}
	free := make([]int32, len(g.nodes))
	for _, b := range g.Order {
		n := &g.nodes[b.ID]
		if n.idom != nil {
			parent := &g.nodes[n.idom.ID]
			parent.children = append(parent.children, b)
			n.enter = free[n.idom.ID]
			free[n.idom.ID] += n.leave
		}
		n.leave += n.enter
		free[b.ID] = n.enter + 1
	}
}

// Preds returns the predecessors of b, one for each edge, reachable or not.
func (g *CFG) Preds(b *Block) []*Block { return g.nodes[b.ID].preds }

// Index returns the place of b in Order, or -1 if it cannot be reached.
func (g *CFG) Index(b *Block) int { return int(g.nodes[b.ID].index) }

// Reachable reports whether a path leads from the entry to b.
func (g *CFG) Reachable(b *Block) bool { return g.Index(b) >= 0 }

// Idom returns the immediate dominator of b, or nil for the entry and for unreachable blocks.
func (g *CFG) Idom(b *Block) *Block { return g.nodes[b.ID].idom }

// Children returns the blocks that b immediately dominates.
func (g *CFG) Children(b *Block) []*Block { return g.nodes[b.ID].children }

// CommonDominator returns the nearest block that dominates two reachable blocks.
func (g *CFG) CommonDominator(a, b *Block) *Block {
	for a != b {
		if g.Index(a) > g.Index(b) {
			a = g.Idom(a)
		} else {
			b = g.Idom(b)
		}
	}
	return a
}

// Dominates reports whether every path from the entry to b passes through a. A block dominates itself.
func (g *CFG) Dominates(a, b *Block) bool {
	x, y := &g.nodes[a.ID], &g.nodes[b.ID]
	return y.index < 0 || x.index >= 0 && x.enter <= y.enter && y.enter < x.leave
}

// Rank numbers the instructions in Order, from 1, as they stood at its first
// call. Parameters, constants and later instructions have rank 0.
func (g *CFG) Rank(v *Value) int {
	if g.ranks == nil {
		g.ranks = make([]int32, g.Func.numValues)
		var rank int32
		for _, b := range g.Order {
			for v := b.first; v != nil; v = v.next {
				rank++
				g.ranks[v.ID] = rank
			}
		}
	}
	if !v.local || int(v.ID) >= len(g.ranks) {
		return 0
	}
	return int(g.ranks[v.ID])
}

// Precedes reports whether every path to the instruction b first passes
// through a. Parameters and constants precede everything.
func (g *CFG) Precedes(a, b *Value) bool {
	switch a.Block {
	case nil:
		return true
	case b.Block:
		return g.Rank(a) < g.Rank(b) || !g.Reachable(a.Block)
	}
	return g.Dominates(a.Block, b.Block)
}

// Joins returns the iterated dominance frontier of some blocks: where paths
// from different ones of them, or from one and from the entry, first meet.
func (g *CFG) Joins(blocks []*Block) []*Block {
	if g.frontiers == nil {
		g.frontiers = g.Frontiers()
	}
	var joins []*Block
	found := map[*Block]bool{}
	add := func(b *Block) {
		for _, join := range g.frontiers[b.ID] {
			if !found[join] {
				found[join], joins = true, append(joins, join)
			}
		}
	}
	for _, b := range blocks {
		add(b)
	}
	for i := 0; i < len(joins); i++ {
		add(joins[i])
	}
	return joins
}

// Frontiers returns the dominance frontier of each block, by block ID.
func (g *CFG) Frontiers() [][]*Block {
	frontiers := make([][]*Block, len(g.nodes))
	for _, b := range g.Order {
		for _, runner := range g.Preds(b) {
			for g.Reachable(runner) && runner != g.Idom(b) {
				list := frontiers[runner.ID]
				if len(list) > 0 && list[len(list)-1] == b {
					break
				}
				frontiers[runner.ID] = append(list, b)
				if runner = g.Idom(runner); runner == nil {
					break
				}
			}
		}
	}
	return frontiers
}
