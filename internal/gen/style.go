package gen

// A style shapes a program's loops after what an optimiser looks for. It takes
// little to put an optimiser off, so all but the free style are short.
type style int

const (
	free      style = iota
	streaming       // each access moves with the counter, so the loop can be vectorised
	fixed           // no access moves, so loads can be hoisted and stores sunk
)

// styled returns a function's part of a program that is one loop around a
// short block. The block is in the last function, and the others lead to it.
func (g *generator) styled(s *scope) []*Node {
	step := func(s scope) *Node {
		s = s.inner()
		var list []*Node
		if g.fn+1 < len(g.Funcs) {
			return node(opBlock, g.call(s, g.fn+1))
		}
		for len(list) == 0 && g.fn == 0 || g.chance(30) {
			list = append(list, g.declare(&s)...)
		}
		work := []*Node{g.store(&s)}
		switch {
		case g.style == fixed && g.chance(85):
			// One pointer writes in some executions, and another reads in the rest.
			writer := g.pick(&s)
			place := g.element(&s, writer)
			write := node(oneOf(g.Rand, opStore, opUpdate), place, binary(g.counter(&s), '+', constant(g.IntN(200))))
			g.retire(&s, func(c source) bool { return c == writer })
			work[0] = node(opIf, g.test(&s), node(opBlock, write), node(opBlock, oneOf(g.Rand, g.gather, g.gather, g.store)(&s)))
		case g.chance(30):
			work = append(work, oneOf(g.Rand, g.gather, g.store)(&s))
		}
		if g.chance(25) {
			inner := s.inner()
			counter := g.newVar(kInt)
			bound := oneOf(g.Rand, constant(1), constant(2), constant(4), naming(opInt, s.ints[min(1, len(s.ints)-1)]))
			at := func() *Node { return node(opElement, g.read(&inner, g.pick(&inner)), naming(opInt, counter)) }
			loop := naming(opFor, counter, bound, node(opBlock, node(oneOf(g.Rand, opStore, opUpdate), at(), oneOf(g.Rand, at(), g.value(&inner)))))
			work = append(work[:g.IntN(len(work)+1)], loop)
		}
		return g.spell(node(opBlock, append(list, work...)...))
	}
	if g.fn > 0 {
		return step(*s).Kids
	}
	// A first access lets the optimiser know that a place is safe to read at any time.
	var list []*Node
	for _, c := range s.sources[max(len(s.sources)-6, 0):] {
		if g.style == fixed && g.chance(85) {
			list = append(list, node(opStore, node(opElement, g.read(s, c), constant(0)), constant(g.IntN(100))))
		}
	}
	return append(list, g.loop(*s, step))
}
