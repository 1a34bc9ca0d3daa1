package gen

import "slices"

// pick returns a pointer in scope.
func (g *generator) pick(s *scope) source { return s.sources[g.recent(len(s.sources))] }

// find returns a pointer in scope that passes the test, or the zero source.
func (g *generator) find(s *scope, test func(source) bool) source {
	found := slices.DeleteFunc(slices.Clone(s.sources), func(c source) bool { return !test(c) })
	if len(found) == 0 {
		return source{}
	}
	return found[g.recent(len(found))]
}

// retire mostly takes sources out of scope, once a restrict pointer stands for
// them: to go on using them would mostly break its promise.
func (g *generator) retire(s *scope, test func(source) bool) {
	if rest := slices.DeleteFunc(slices.Clone(s.sources), test); len(rest) > 0 && g.chance(90) {
		s.sources = rest
	}
}

// claim returns a value for a new restrict pointer.
func (g *generator) claim(s *scope) *Node {
	from := oneOf(g.Rand, s.sources...)
	g.retire(s, func(c source) bool { return c == from })
	return g.pointer(s, from)
}

// argument returns a value for a variable of the given kind, or nil if the
// scope has none. For a reference, it is the thing referred to.
func (g *generator) argument(s *scope, kind Kind) *Node {
	switch kind {
	case kInt:
		if g.style != free {
			return g.counter(s)
		}
		return oneOf(g.Rand, g.index(s), g.counter(s), g.counter(s), naming(opInt, s.ints[0]), constant(1+g.IntN(4)))
	case kPointer, kRestrict:
		return g.claim(s)
	case kHolder, kHolderRef:
		holder := g.holder(s)
		if holder != nil && kind == kHolder {
			g.retire(s, func(c source) bool { return c.v == holder.Var })
		}
		return holder
	case kRows:
		if rows := g.find(s, func(c source) bool { return c.v.Kind == kRows }); rows.v != nil {
			return naming(opRow, rows.v, constant(0))
		}
	case kSlotRef:
		if slot := g.find(s, g.isBareRestrict); slot.v != nil {
			return g.slot(s, slot)
		}
	}
	return nil
}

func isHolder(c source) bool {
	return c.v.Kind == kHolder || c.v.Kind == kHolderRef || c.v.Kind == kRows
}

// isBareRestrict reports whether a source's type is T *restrict.
func (g *generator) isBareRestrict(c source) bool {
	if isHolder(c) {
		return c.field < 2 && g.Layout != views
	}
	return c.v.Kind == kArray || c.v.Kind == kSlotRef || c.v.Kind == kRestrict && !c.v.View
}

// holder returns a holder in scope, or nil.
func (g *generator) holder(s *scope) *Node {
	first := g.find(s, isHolder)
	switch {
	case first.v == nil:
		return nil
	case g.chance(15):
		return node(opSelect, g.test(s), g.holderOf(s, first.v), g.holderOf(s, g.find(s, isHolder).v))
	}
	return g.holderOf(s, first.v)
}

func (g *generator) holderOf(s *scope, v *Var) *Node {
	if v.Kind == kRows {
		return naming(opRow, v, oneOf(g.Rand, constant(0), constant(0), constant(1), g.index(s)))
	}
	return naming(opHolder, v)
}

func (g *generator) slot(s *scope, c source) *Node {
	switch {
	case isHolder(c):
		return numbered(opField, c.field, g.holderOf(s, c.v))
	case c.v.Kind == kArray && g.chance(25):
		return naming(opIndex, c.v, g.index(s))
	case c.v.Kind == kArray:
		return naming(opIndex, c.v, constant(c.field))
	}
	return naming(opSlot, c.v)
}

func (g *generator) read(s *scope, c source) *Node {
	if c.v.Kind == kCells {
		return naming(opCells, c.v)
	}
	return node(opRead, g.slot(s, c))
}

func (g *generator) pointer(s *scope, c source) *Node {
	p := g.read(s, c)
	switch {
	case g.style == streaming && s.loops > 0 && g.chance(90):
		return node(opOffset, p, g.counter(s))
	case g.style != free && g.chance(85):
		return p
	}
	if g.chance(25+30*s.loops) || c.v.Kind == kCells {
		p = node(opOffset, p, g.index(s))
	}
	switch {
	case g.chance(6):
		return node(opSelect, g.test(s), p, g.read(s, g.pick(s)))
	case g.may(fEscapes, 8):
		return numbered(opDetour, g.IntN(detours), p)
	}
	return p
}

func (g *generator) element(s *scope, c source) *Node {
	p, index := g.read(s, c), constant(0)
	switch {
	case g.style == streaming && s.loops > 0 && g.isOuter(c):
		return node(opElement, p, g.counter(s))
	case g.style != free && g.chance(90):
		return node(opElement, p, index)
	case g.chance(5):
		p = g.pointer(s, c)
	case g.chance(3):
		index = binary(node(opElement, g.read(s, g.pick(s)), constant(0)), '&', constant(3))
	case g.chance(45):
		index = g.index(s)
	}
	if g.may(fBytes, 25) {
		return numbered(opByte, g.IntN(g.Width), p, index)
	}
	return node(opElement, p, index)
}

// isOuter reports whether a source was there before the function's first statement.
func (g *generator) isOuter(c source) bool {
	return c.v.Global || c.v.Kind == kCells || slices.Contains(g.Funcs[g.fn].Params, c.v)
}

// counter returns the innermost loop's counter, or else some integer in scope.
func (g *generator) counter(s *scope) *Node {
	if s.loops > 0 && (g.style != free || g.chance(85)) {
		return naming(opInt, s.ints[len(s.ints)-1])
	}
	return naming(opInt, s.ints[g.recent(len(s.ints))])
}

// index returns a small integer that reads no element.
func (g *generator) index(s *scope) *Node {
	i := g.counter(s)
	switch {
	case g.chance(50):
		return i
	case g.chance(40):
		return constant(g.IntN(4))
	case g.chance(10):
		return binary(node(opSum), '&', constant(3))
	}
	return oneOf(g.Rand,
		binary(i, '+', constant(1)), binary(i, '+', constant(2)), binary(i, '&', constant(1)),
		binary(i, '*', constant(2)), binary(constant(41), '-', i), binary(i, '+', g.counter(s)))
}

// test returns a condition that reads no element.
func (g *generator) test(s *scope) *Node {
	i := g.counter(s)
	if g.chance(55) {
		return binary(i, '&', constant(oneOf(g.Rand, 1, 1, 1, 2)))
	}
	return binary(i, oneOf(g.Rand, int('='), '<'), oneOf(g.Rand, constant(1+g.IntN(3)), naming(opInt, oneOf(g.Rand, s.ints...))))
}

func (g *generator) condition(s *scope) *Node {
	switch {
	case g.chance(15):
		return binary(g.element(s, g.pick(s)), '&', constant(1))
	case g.chance(4):
		return node(opSame, g.pointer(s, g.pick(s)), g.read(s, g.pick(s)))
	}
	return g.test(s)
}

func (g *generator) value(s *scope) *Node {
	v := constant(1 + g.IntN(200))
	switch {
	case g.style == streaming:
	case g.chance(30):
		return v
	case g.chance(15):
		return binary(oneOf(g.Rand, g.counter(s), node(opSum)), '+', v)
	case g.chance(25):
		v = binary(g.element(s, g.pick(s)), '*', constant(3))
	}
	return binary(g.element(s, g.pick(s)), oneOf(g.Rand, int('+'), '+', '-', '^'), v)
}
