package gen

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A feature is something that a program may use. Each program gets a few, since
// a small program that uses a feature often finds more than one that has all.
type feature int

const (
	fHolders feature = iota
	fHeap
	fGlobals
	fArrays
	fNamed
	fEscapes
	fAssigns
	fBytes
	fJumps
	fRecursion
	fSpellings
	features
)

// A source is a pointer that is in scope: a variable, or one of its slots.
type source struct {
	v     *Var
	field int
}

// A scope is what the next statement may use. It is passed by value to inner blocks.
type scope struct {
	sources []source
	ints    []*Var
	depth   int // of blocks
	loops   int
}

func (s scope) inner() scope {
	return scope{slices.Clone(s.sources), slices.Clone(s.ints), s.depth + 1, s.loops}
}

type generator struct {
	*rand.Rand
	*Program
	has    [features]bool
	style  style
	fn     int
	names  int
	budget int // statements left for this function
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// may reports whether to use a feature now.
func (g *generator) may(f feature, percent int) bool { return g.has[f] && g.chance(percent) }

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// recent returns an index below n, and favours the last ones.
func (g *generator) recent(n int) int {
	for i := n - 1; i > 0; i-- {
		if g.chance(30) {
			return i
		}
	}
	return g.IntN(n)
}

func generate(r *rand.Rand, cxx bool, wish Danger) *Program {
	g := &generator{Rand: r, Program: &Program{
		Width: oneOf(r, 1, 2, 4, 4, 8), CXX: cxx, Fields: 2 + r.IntN(2), Volatile: r.IntN(3) == 0,
	}}
	g.Layout = oneOf(r, members, members, nested, memberArray)
	if g.CXX {
		g.Layout = oneOf(r, views, views, bases)
	}
	for f := range g.has {
		g.has[f] = g.chance(30)
	}
	g.has[fEscapes] = g.has[fEscapes] || wish == Escapes
	g.Funcs = make([]Func, oneOf(r, 1, 1, 2, 2, 2, 3))
	if wish == Repeats {
		g.style = oneOf(r, free, free, streaming, fixed, fixed)
	}
	g.FarFrom = 1 + r.IntN(max(len(g.Funcs)-1, 1))

	for i, kind := range []Kind{kPointer, kPointer, kPointer, kRows, kRows, kInt, kInt, kInt} {
		if i < 3 && g.chance(10) {
			kind = kRestrict
		}
		g.Funcs[0].Params = append(g.Funcs[0].Params, &Var{Name: string("abchknxy"[i]), Kind: kind})
	}
	for i := range g.Funcs[1:] {
		g.Funcs[i+1] = g.signature()
	}
	for g.fn = range g.Funcs {
		g.Funcs[g.fn].Body = g.body()
	}
	return g.Program
}

func (g *generator) newVar(kind Kind) *Var {
	g.names++
	v := &Var{Name: fmt.Sprintf("%c%d", "iupvsrwzm"[kind], g.names), Kind: kind}
	if kind == kRestrict {
		v.View = g.CXX && g.chance(50)
		v.Typedef = !v.View && g.chance(15)
	}
	v.Unique = (kind == kHolderRef || kind == kRows) && g.chance(35)
	return v
}

func (g *generator) signature() Func {
	f := Func{Linkage: oneOf(g.Rand, "static", "static", "static", "extern", "extern", "static NOINLINE", "static INLINE")}
	for range 2 + g.IntN(2) {
		kind := oneOf(g.Rand, kPointer, kRestrict)
		switch {
		case g.may(fHolders, 40):
			kind = oneOf(g.Rand, kHolder, kHolderRef)
		case g.may(fHeap, 40):
			kind = oneOf(g.Rand, kHolderRef, kHolderRef, kRows)
		case g.may(fArrays, 20):
			kind = kSlotRef
		}
		f.Params = append(f.Params, g.newVar(kind))
	}
	f.Params = append(f.Params, g.newVar(kInt))
	return f
}

func (g *generator) body() *Node {
	var s scope
	if g.has[fNamed] {
		g.enter(&s, table)
	}
	if g.has[fGlobals] {
		g.enter(&s, global0)
		g.enter(&s, global1)
	}
	for _, v := range g.Funcs[g.fn].Params {
		if v.Kind != kRows || g.fn > 0 || g.has[fHeap] {
			g.enter(&s, v)
		}
	}
	g.budget = 3 + g.IntN(12)/len(g.Funcs)
	var list []*Node
	if g.may(fNamed, 40) {
		v := g.newVar(kCells)
		g.enter(&s, v)
		list = append(list, naming(opDeclare, v))
	}
	if g.style != free {
		return node(opBlock, append(list, g.styled(&s)...)...)
	}
	if g.chance(40) {
		list = append(list, g.store(&s))
	}
	list = append(list, g.statements(&s, 2+g.IntN(3))...)
	// Every function is called, most often from a loop.
	if next := g.fn + 1; next < len(g.Funcs) {
		if g.chance(70) {
			list = append(list, g.loop(s, func(s scope) *Node {
				return node(opBlock, append(g.statements(&s, g.IntN(2)), g.call(s, next))...)
			}))
		} else {
			list = append(list, g.call(s, next))
		}
	}
	if g.fn > 0 && g.may(fRecursion, 70) {
		list = slices.Insert(list, len(list)-g.IntN(2)*min(len(list)/2, 1), g.recurse(g.parameters()))
	}
	if g.chance(60) {
		list = append(list, g.gather(&s))
	}
	return node(opBlock, list...)
}

// parameters returns a scope that is right anywhere in the function.
func (g *generator) parameters() scope {
	var s scope
	for _, v := range g.Funcs[g.fn].Params {
		g.enter(&s, v)
	}
	return s
}

// enter brings a variable into scope.
func (g *generator) enter(s *scope, v *Var) {
	slots := 1
	switch v.Kind {
	case kInt:
		s.ints = append(s.ints, v)
		return
	case kArray:
		slots = 2
	case kHolder, kHolderRef, kRows:
		slots = g.Fields
	}
	for field := range slots {
		s.sources = append(s.sources, source{v, field})
	}
}

func (g *generator) block(s scope) *Node {
	s = s.inner()
	var list []*Node
	if g.chance(55) {
		list = append(list, g.declare(&s)...)
	}
	return g.spell(node(opBlock, append(list, g.statements(&s, 1+g.IntN(3))...)...))
}

// spell sometimes wraps a block so that it is written in a stranger way.
func (g *generator) spell(block *Node) *Node {
	if !g.may(fSpellings, 50) {
		return block
	}
	spelling := bypassed
	if g.CXX {
		if spelling = unwinding; !block.jumps() && g.chance(60) {
			spelling = lambda
		}
	}
	return node(opBlock, numbered(opBlock, spelling, block.Kids...))
}

func (g *generator) statements(s *scope, n int) []*Node {
	var list []*Node
	for i := 0; i < n && (g.budget > 0 || i == 0); i++ {
		g.budget--
		list = append(list, g.statement(s)...)
	}
	return list
}

func (g *generator) statement(s *scope) []*Node {
	nests := s.depth < 3 && g.budget > 0
	var n *Node
	switch {
	case g.chance(22 - 5*s.depth):
		g.budget++
		return append(g.declare(s), g.statement(s)...)
	case nests && s.loops < 2 && g.chance(35-20*s.loops-10*min(g.fn, 1)):
		n = g.loop(*s, g.block)
	case nests && g.chance(20):
		n = node(opIf, g.condition(s), g.arm(*s), g.arm(*s))
	case nests && g.chance(8):
		n = g.block(*s)
	case g.fn+1 < len(g.Funcs) && g.chance(12):
		n = g.call(*s, g.fn+1+g.IntN(len(g.Funcs)-g.fn-1))
	case g.may(fEscapes, 25):
		return g.escape(s)
	case g.may(fAssigns, 25):
		n = g.assign(s)
	case g.may(fJumps, 15):
		jump := opReturn
		if s.loops > 0 {
			jump = oneOf(g.Rand, opReturn, opBreak, opContinue)
		}
		n = node(opIf, g.condition(s), node(opBlock, g.gather(s), node(jump)), node(opBlock))
	case g.may(fBytes, 10):
		n = numbered(opMove, 1+g.IntN(4), g.pointer(s, g.pick(s)), g.pointer(s, g.pick(s)))
	case g.may(fBytes, 5):
		n = numbered(opFill, 1+g.IntN(4), g.pointer(s, g.pick(s)), g.index(s))
	case g.chance(15):
		return g.sandwich(s, g.pick(s), g.pick(s))
	case g.chance(70):
		n = g.store(s)
	default:
		n = g.gather(s)
	}
	return []*Node{n}
}

func (g *generator) arm(s scope) *Node {
	switch {
	case g.chance(15):
		return node(opBlock)
	case g.chance(60):
		return node(opBlock, oneOf(g.Rand, g.store, g.gather)(&s))
	}
	return g.block(s)
}

func (g *generator) loop(s scope, body func(scope) *Node) *Node {
	bound := constant(oneOf(g.Rand, 2, 2, 3, 3, 4, 4, 8, 8, 32))
	if g.style == streaming {
		bound = constant(oneOf(g.Rand, 8, 16, 32))
	}
	if g.chance(55) || g.style == fixed && g.chance(80) || s.loops > 0 && bound.N > 8 {
		bound = naming(opInt, s.ints[0])
	}
	s = s.inner()
	s.loops++
	counter := g.newVar(kInt)
	g.enter(&s, counter)
	loop := naming(opFor, counter, bound, body(s))
	if g.may(fSpellings, 30) && !loop.jumps() {
		loop.N = 1
	}
	return loop
}

func (g *generator) store(s *scope) *Node {
	return node(oneOf(g.Rand, opStore, opStore, opUpdate), g.element(s, g.pick(s)), g.value(s))
}

func (g *generator) gather(s *scope) *Node {
	return numbered(opGather, g.IntN(2), g.element(s, g.pick(s)))
}

// sandwich writes one place, then another, and reads the first again: the
// shortest code that goes wrong if the two are wrongly held to be apart.
func (g *generator) sandwich(s *scope, outer, inner source) []*Node {
	place := g.element(s, outer)
	other := numbered(place.Op, place.N, g.read(s, inner), place.Kids[1])
	if g.chance(30) {
		other = g.element(s, inner)
	}
	return []*Node{node(opStore, place, g.value(s)), node(opStore, other, g.value(s)), numbered(opGather, 1, place)}
}

// declare returns a declaration, and any statement that completes it.
func (g *generator) declare(s *scope) []*Node {
	kind := oneOf(g.Rand, kRestrict, kRestrict, kRestrict, kRestrict, kPointer)
	switch {
	case g.may(fHolders, 55):
		kind = oneOf(g.Rand, kHolder, kHolder, kHolder, kHolderRef)
	case g.may(fArrays, 45):
		kind = oneOf(g.Rand, kArray, kArray, kSlotRef)
	case g.may(fHeap, 15):
		kind = oneOf(g.Rand, kHolder, kHolderRef)
	}
	var values []*Node
	if value := g.argument(s, kind); value != nil && (kind != kHolder || g.chance(60)) {
		values = append(values, value)
	} else {
		count := 2
		if kind != kArray {
			kind, count = kHolder, g.Fields
		}
		for range count {
			values = append(values, g.claim(s))
		}
	}
	v := g.newVar(kind)
	g.enter(s, v)
	if kind == kRestrict && g.chance(10) {
		return []*Node{naming(opDeclare, v), node(opAssign, naming(opSlot, v), values[0])}
	}
	return []*Node{naming(opDeclare, v, values...)}
}

// escape copies a pointer to where the optimiser may lose sight of it, and
// often uses both copies at once.
func (g *generator) escape(s *scope) []*Node {
	from := g.pick(s)
	value := g.read(s, from)
	var list []*Node
	to := source{v: stash}
	plain := g.find(s, func(c source) bool { return c.v.Kind == kPointer || c.field == 2 })
	switch {
	case g.chance(35):
		to.v = g.newVar(kPointer)
		list = append(list, naming(opDeclare, to.v, numbered(opDetour, g.IntN(detours), value)))
	case plain.v != nil && g.chance(50):
		to = plain
		fallthrough
	default:
		list = append(list, node(opAssign, g.slot(s, to), value))
	}
	s.sources = append(s.sources, to)
	if g.chance(30) && list[0].Op == opAssign {
		// The copy is used first, so it comes round by a back edge or a later call.
		return append(g.sandwich(s, from, to), list...)
	}
	if g.chance(70) {
		list = append(list, g.sandwich(s, oneOf(g.Rand, from, from, to), oneOf(g.Rand, to, to, from))...)
	}
	return list
}

func (g *generator) assign(s *scope) *Node {
	if to, from := g.holder(s), g.holder(s); to != nil && g.chance(20) {
		return node(opCopy, to, from)
	}
	target := g.find(s, func(c source) bool { return c.v.Kind != kCells })
	if target.v == nil {
		return g.store(s)
	}
	slot := g.slot(s, target)
	if g.chance(50) {
		return node(opAssign, slot, node(opOffset, node(opRead, slot), constant(1)))
	}
	return node(opAssign, slot, g.pointer(s, g.pick(s)))
}
