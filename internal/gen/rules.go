package gen

import "slices"

// A Verdict says what may be asked of a compiler for one run.
type Verdict int

const (
	// Doubtful runs break C's rule, and may or may not break the project's
	// weaker rules. Runs with other undefined behaviour count too. Nothing is asked.
	Doubtful Verdict = iota
	// Valid runs keep C's rule (6.7.3.1), and so the project's. They must give
	// the model's output, and no sanitizer may report them.
	Valid
	// Tolerated runs break C's rule but keep the project's, which promise less.
	// They are held to the same as valid ones.
	Tolerated
	// Invalid runs break the project's rules. The sanitizer must report them.
	Invalid
)

func (v Verdict) String() string { return [...]string{"doubtful", "valid", "tolerated", "invalid"}[v] }

// A Danger is a set of ways in which a run that keeps the rules could catch a
// compiler out.
type Danger int

const (
	// Shares: two pointers reach a cell that is written, and one has a restrict origin.
	Shares Danger = 1 << iota
	// Escapes: a cell is reached through a restrict pointer and through a copy
	// of it that has travelled.
	Escapes
	// Repeats: a promise would be broken if it held across executions of its block.
	Repeats
)

// A tally finds bytes that are written, and are reached from both of two sides.
type tally struct {
	cells   [][3]uint8 // masks: reached from one side, from the other, written
	touched []int
}

func (t *tally) reset(cells int) {
	for _, cell := range t.touched {
		t.cells[cell] = [3]uint8{}
	}
	t.touched = t.touched[:0]
	if more := cells - len(t.cells); more > 0 {
		t.cells = append(t.cells, make([][3]uint8, more)...)
	}
}

// add counts an access, and reports whether its cell now has such a byte.
func (t *tally) add(a *access, side bool) bool {
	c := &t.cells[a.cell]
	t.touched = append(t.touched, a.cell)
	c[truth(side).n] |= a.bytes
	if a.write {
		c[2] |= a.bytes
	}
	return c[0]&c[1]&c[2] != 0
}

// clash sorts those accesses of the log that count into two sides, and reports
// whether the sides meet on a byte that is written.
func (m *machine) clash(log []access, side func(*access) (side, counts bool)) bool {
	t := &m.tallies[0]
	t.reset(len(m.memory))
	for i := range log {
		if side, counts := side(&log[i]); counts && t.add(&log[i], side) {
			return true
		}
	}
	return false
}

// broken is C's rule: if a byte is modified while the block runs, either every
// access to it is based on the pointer, or none is. It looks at the block from
// the given time on. With surely set, it ignores blurred pointers.
func (m *machine) broken(p *promise, from int, surely bool) bool {
	return m.clash(m.log[from:p.end], func(a *access) (bool, bool) {
		return a.origins.has(p), !(surely && a.blurred)
	})
}

// firstAssigned returns when a declared pointer first got a value.
func (p *promise) firstAssigned() int {
	if len(p.slot.assigned) == 0 {
		return p.end
	}
	return p.slot.assigned[0]
}

// verdict judges the last run.
func (m *machine) verdict() Verdict {
	verdict := Valid
	if m.misassigned {
		verdict = Doubtful
	}
	for _, p := range m.promises {
		if !m.broken(p, p.start, false) {
			continue
		}
		if verdict == Valid {
			verdict = Tolerated
		}
		// The project's rule 2: a declared pointer promises from its first assignment.
		if p.variable != nil && m.broken(p, p.firstAssigned(), false) {
			if m.broken(p, p.firstAssigned(), true) {
				return Invalid
			}
			verdict = Doubtful
		}
	}
	if verdict == Valid {
		return Valid
	}
	if undeclared := m.undeclaredVerdict(); undeclared != Tolerated {
		return undeclared
	}
	return verdict
}

// undeclaredVerdict applies the project's rule 3 to each pair of accesses to one cell.
func (m *machine) undeclaredVerdict() Verdict {
	order := make([]int, len(m.log))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return m.log[i].cell - m.log[j].cell })
	verdict := Tolerated
	for at, i := range order {
		for _, j := range order[at+1:] {
			a, b := &m.log[i], &m.log[j]
			if a.cell != b.cell {
				break
			}
			if a.bytes&b.bytes == 0 || !a.write && !b.write || !a.mayBeApartFrom(b, i, j) && !b.mayBeApartFrom(a, i, j) {
				continue
			}
			switch {
			case a.call != b.call || !a.isPlainCase() || !b.isPlainCase():
				verdict = Doubtful
			case !a.via.assignedBetween(i, j) && !b.via.assignedBetween(i, j):
				return Invalid
			}
		}
	}
	return verdict
}

// mayBeApartFrom reports whether a is based on a restrict object that a function
// reads without declaring it, and b is based on another or on an array's name.
// The two are entries i and j of the log, in some order. They may be in that
// function's callees, since small callees count as part of it.
func (a *access) mayBeApartFrom(b *access, i, j int) bool {
	for o := a.origins; o != nil; o = o.next {
		if o.slot.visible && (b.named || b.origins != nil) && !b.origins.every(o.slot) &&
			(a.call == b.call || slices.ContainsFunc(o.slot.readers, func(c *call) bool { return c.start <= i && j < c.end })) {
			return true
		}
	}
	return false
}

// every reports whether there are origins, and all come from the one slot.
func (o *origin) every(s *slot) bool {
	for rest := o; rest != nil; rest = rest.next {
		if rest.slot != s {
			return false
		}
	}
	return o != nil
}

// isPlainCase reports whether the access indexes an array by name, or a
// restrict object on the heap or in a global that holds a plain value.
func (a *access) isPlainCase() bool {
	if !a.direct || a.blurred || a.via == nil {
		return a.direct && !a.blurred
	}
	return a.origins.every(a.via) && !a.named && a.via.outermost
}

// assignedBetween reports whether s was assigned between two entries of the log.
func (s *slot) assignedBetween(i, j int) bool {
	return s != nil && slices.ContainsFunc(s.assigned, func(at int) bool { return i < at && at <= j })
}

// danger rates the last run, which must keep the rules.
func (m *machine) danger() Danger {
	var danger Danger
	byVariable := map[*Var][]*promise{}
	for _, p := range m.promises {
		if p.variable != nil {
			byVariable[p.variable] = append(byVariable[p.variable], p)
		}
		if m.clash(m.log[p.start:p.end], func(a *access) (bool, bool) {
			return a.via == p.slot, (a.via == p.slot || a.travelled) && a.origins.has(p)
		}) {
			danger |= Escapes
		}
	}
	for _, promises := range byVariable {
		if m.repeats(promises) {
			danger |= Repeats
		}
	}
	first := map[int]*access{}
	for i := range m.log {
		a := &m.log[i]
		if b := first[a.cell]; b == nil {
			first[a.cell] = a
		} else if a.via != b.via && (a.write || b.write) && (a.origins != nil || b.origins != nil) {
			return danger | Shares
		}
	}
	return danger
}

// repeats reports whether one declaration's promises clash when taken as one.
func (m *machine) repeats(promises []*promise) bool {
	// The slots of a struct or an array make their promises together.
	slots := 1
	if kind := promises[0].variable.Kind; kind == kHolder || kind == kArray {
		slots = 2
	}
	t := &m.tallies[1]
	for first := range slots {
		t.reset(len(m.memory))
		for i := first; i < len(promises); i += slots {
			p := promises[i]
			for at := p.firstAssigned(); at < p.end; at++ {
				if t.add(&m.log[at], m.log[at].origins.has(p)) {
					return true
				}
			}
		}
	}
	return false
}
