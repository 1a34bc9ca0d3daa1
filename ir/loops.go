package ir

import "slices"

// A Loop is a natural loop: a header, and the blocks that reach one of its
// back edges without passing through it.
type Loop struct {
	Header   *Block
	Latches  []*Block // where the back edges come from
	Blocks   []*Block // in reverse postorder, those of inner loops included
	Parent   *Loop
	Children []*Loop

	forest *Loops
}

// Loops holds the natural loops of a function. A cycle with several entries is
// not among them; [CFG.InCycle] sees those too.
type Loops struct {
	// All holds every loop, each inner one before the one around it.
	All       []*Loop
	innermost []*Loop // by block ID
}

// Loops finds the natural loops.
func (g *CFG) Loops() *Loops {
	forest := &Loops{innermost: make([]*Loop, len(g.nodes))}
	for _, header := range slices.Backward(g.Order) {
		var work []*Block
		for _, pred := range g.Preds(header) {
			if g.Reachable(pred) && g.Dominates(header, pred) && !slices.Contains(work, pred) {
				work = append(work, pred)
			}
		}
		if work == nil {
			continue
		}
		loop := &Loop{Header: header, Latches: slices.Clone(work), forest: forest}
		forest.All, forest.innermost[header.ID] = append(forest.All, loop), loop
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			inner := forest.innermost[b.ID]
			for inner != nil && inner.Parent != nil {
				inner = inner.Parent
			}
			switch {
			case inner == loop || !g.Reachable(b):
			case inner == nil:
				forest.innermost[b.ID] = loop
				work = append(work, g.Preds(b)...)
			default:
				inner.Parent, loop.Children = loop, append(loop.Children, inner)
				work = append(work, g.Preds(inner.Header)...)
			}
		}
	}
	for _, b := range g.Order {
		for loop := forest.innermost[b.ID]; loop != nil; loop = loop.Parent {
			loop.Blocks = append(loop.Blocks, b)
		}
	}
	return forest
}

// Of returns the innermost loop around b, or nil.
func (ls *Loops) Of(b *Block) *Loop {
	if int(b.ID) >= len(ls.innermost) {
		return nil
	}
	return ls.innermost[b.ID]
}

// Contains reports whether b is in the loop.
func (l *Loop) Contains(b *Block) bool {
	inner := l.forest.Of(b)
	for inner != nil && inner != l {
		inner = inner.Parent
	}
	return inner != nil
}

// InCycle reports whether some path leads from b back to b.
func (g *CFG) InCycle(b *Block) bool { return g.ShareCycle(b, b) }

// ShareCycle reports whether paths lead from a to b and back.
func (g *CFG) ShareCycle(a, b *Block) bool {
	if g.cycles == nil {
		g.findCycles()
	}
	return g.cycles[a.ID] != nil && g.cycles[a.ID] == g.cycles[b.ID]
}

// findCycles marks the strongly connected components, by Kosaraju's method.
func (g *CFG) findCycles() {
	g.cycles = make([]*Block, len(g.nodes))
	component := make([]*Block, len(g.nodes))
	for _, root := range g.Order {
		if component[root.ID] != nil {
			continue
		}
		component[root.ID] = root
		for work := []*Block{root}; len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			for _, pred := range g.Preds(b) {
				if g.Reachable(pred) && component[pred.ID] == nil {
					component[pred.ID], work = root, append(work, pred)
				}
				if component[pred.ID] == root {
					g.cycles[b.ID], g.cycles[pred.ID] = root, root
				}
			}
		}
	}
}
