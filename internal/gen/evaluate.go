package gen

import (
	"fmt"
	"math/bits"
)

// A number is a C int or unsigned. No int in a program comes near overflow.
type number struct {
	n        int64
	unsigned bool
}

func truth(b bool) number {
	if b {
		return number{n: 1}
	}
	return number{}
}

func (m *machine) integer(n *Node) number {
	switch n.Op {
	case opConst:
		return number{n: int64(n.N)}
	case opInt:
		return number{n: m.lookup(n.Var).number}
	case opSum:
		return number{int64(m.sum), true}
	case opElement, opByte:
		return number{int64(uint32(m.load(m.element(n)))), true}
	case opSame:
		return truth(m.pointer(n.Kids[0]).cell == m.pointer(n.Kids[1]).cell)
	}
	x, y := m.integer(n.Kids[0]), m.integer(n.Kids[1])
	a, b, result := x.n, y.n, number{unsigned: x.unsigned || y.unsigned}
	if result.unsigned {
		a, b = int64(uint32(a)), int64(uint32(b))
	}
	switch n.N {
	case '<':
		return truth(a < b)
	case '=':
		return truth(a == b)
	case '+':
		result.n = a + b
	case '-':
		result.n = a - b
	case '*':
		result.n = a * b
	case '&':
		result.n = a & b
	case '^':
		result.n = a ^ b
	}
	if result.unsigned {
		result.n = int64(uint32(result.n))
	}
	return result
}

// plus moves a pointer. Even one past the end counts as undefined, so that
// pointers into different arrays never compare equal.
func (p pointer) plus(cells int64) pointer {
	p.cell += int(cells)
	require(p.array != nil && !p.array.dead && p.array.start <= p.cell && p.cell < p.array.end)
	return p
}

func (m *machine) pointer(n *Node) pointer {
	switch n.Op {
	case opRead:
		return m.read(m.touch(&m.slot(n.Kids[0])[0], n.Kids[0], false))
	case opCells:
		a := m.lookup(n.Var).array
		return pointer{array: a, cell: a.start, named: true}
	case opOffset:
		return m.pointer(n.Kids[0]).plus(m.integer(n.Kids[1]).n)
	case opSelect:
		return m.pointer(m.choose(n))
	case opDetour:
		p := m.pointer(n.Kids[0])
		p.via, p.travelled, p.blurred = nil, true, p.blurred || n.N == byInteger
		return p
	}
	panic(fmt.Sprintf("gen: op %d is no pointer", n.Op))
}

func (m *machine) choose(n *Node) *Node {
	if m.integer(n.Kids[0]).n != 0 {
		return n.Kids[1]
	}
	return n.Kids[2]
}

// read returns a slot's value, which is now based on the slot's promises too.
func (m *machine) read(s *slot) pointer {
	if n := len(s.readers); n == 0 || s.readers[n-1] != m.call {
		s.readers = append(s.readers, m.call)
	}
	p := s.value.plus(0)
	p.via, p.travelled = s, p.travelled || s.visible && len(s.promises) == 0
	for _, promise := range s.promises {
		if !p.origins.has(promise) {
			p.origins = &origin{promise, p.origins}
		}
	}
	return p
}

// slot returns a slice of just the slot that n designates.
func (m *machine) slot(n *Node) []slot {
	switch n.Op {
	case opIndex:
		return m.lookup(n.Var).slots[m.integer(n.Kids[0]).n&1:][:1]
	case opField:
		return m.holder(n.Kids[0])[n.N:][:1]
	}
	return m.lookup(n.Var).slots
}

// holder returns the slots from the start of the holder that n designates.
func (m *machine) holder(n *Node) []slot {
	switch n.Op {
	case opSelect:
		slots := m.holder(m.choose(n))
		share(slots[:m.Fields])
		return slots
	case opRow:
		return m.lookup(n.Var).slots[int(m.integer(n.Kids[0]).n&1)*m.Fields:]
	}
	return m.lookup(n.Var).slots
}

func (m *machine) readHolder(n *Node) []pointer {
	slots, values := m.holder(n), make([]pointer, m.Fields)
	for i := range values {
		values[i] = m.read(m.touch(&slots[i], n, false))
	}
	return values
}

// whole returns an access to all of the element that p points to.
func (m *machine) whole(p pointer) access {
	return access{pointer: p, bytes: uint8(1<<m.Width - 1), call: m.call}
}

func (m *machine) element(n *Node) access {
	base := n.Kids[0]
	a := m.whole(m.pointer(base).plus(m.integer(n.Kids[1]).n))
	a.direct = base.Op == opRead || base.Op == opCells && (base.Var.Global || !m.call.lambda)
	if n.Op == opByte {
		a.bytes = 1 << n.N
	}
	return a
}

// bits returns where in its cell the access lies. The model is little-endian.
func (a access) bits() (shift int, mask uint64) {
	return 8 * bits.TrailingZeros8(a.bytes), 1<<(8*bits.OnesCount8(a.bytes)) - 1
}

func (m *machine) record(a access) {
	require(len(m.log) < maxAccesses)
	m.log = append(m.log, a)
}

func (m *machine) load(a access) uint64 {
	m.record(a)
	shift, mask := a.bits()
	return m.memory[a.cell] >> shift & mask
}

func (m *machine) store(a access, value uint64) {
	a.write = true
	m.record(a)
	shift, mask := a.bits()
	m.memory[a.cell] = m.memory[a.cell]&^(mask<<shift) | value&mask<<shift
}

// fill runs a memmove or a memset.
func (m *machine) fill(n *Node) {
	to, values := m.pointer(n.Kids[0]), make([]uint64, n.N)
	for i := range values {
		if n.Op == opMove {
			values[i] = m.load(m.whole(m.pointer(n.Kids[1]).plus(int64(i))))
		} else {
			values[i] = uint64(uint8(m.integer(n.Kids[1]).n)) * 0x0101010101010101
		}
	}
	for i, value := range values {
		m.store(m.whole(to.plus(int64(i))), value)
	}
}
