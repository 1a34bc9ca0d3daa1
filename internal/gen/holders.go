package gen

import "slices"

// A pointer to holders can be restrict too. Its promise is about the holders'
// slots, so those have a log of their own. A run that breaks such a promise is
// thrown away, and not held against the sanitizer.

// A touch is a read or a write of a slot.
type touch struct {
	*slot
	origins *origin // of the pointer that led to it
	write   bool
}

// touch logs an access to a slot through the expression n, and returns the slot.
func (m *machine) touch(s *slot, n *Node, write bool) *slot {
	m.touches = append(m.touches, touch{s, m.originsOf(n), write})
	return s
}

// originsOf returns what the address of a slot or a holder is based on.
func (m *machine) originsOf(n *Node) *origin {
	switch n.Op {
	case opField:
		return m.originsOf(n.Kids[0])
	case opSelect:
		return m.originsOf(m.choose(n))
	}
	return m.lookup(n.Var).origins
}

func (m *machine) promiseOnHolders() *promise {
	p := &promise{start: m.block.start, touches: m.block.touches}
	m.open = append(m.open, p)
	return p
}

// checkHolders applies C's rule to a promise that has just ended. A write
// through a restrict slot counts as a write to the slot.
func (m *machine) checkHolders(p *promise) {
	type use struct{ based, other, written bool }
	uses := map[*slot]use{}
	for _, t := range m.touches[p.touches:] {
		u, based := uses[t.slot], t.origins.has(p)
		uses[t.slot] = use{u.based || based, u.other || !based, u.written || t.write}
	}
	for s, u := range uses {
		writesThrough := func(a access) bool { return a.write && a.origins.any(s) }
		require(!u.based || !u.other || !u.written && !slices.ContainsFunc(m.log[p.start:], writesThrough))
	}
}

// any reports whether some origin comes from the slot.
func (o *origin) any(s *slot) bool { return o != nil && (o.slot == s || o.next.any(s)) }
