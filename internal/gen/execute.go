package gen

func (m *machine) invoke(fn int, args []argument) uint32 {
	defer m.enterFunction(false)()
	sum := m.sum
	m.sum = 0
	m.execute(m.Funcs[fn].Body, m.Funcs[fn].Params, args)
	m.sum, sum = sum, m.sum
	return sum
}

// enterFunction starts an execution of a function, and returns what ends it.
func (m *machine) enterFunction(isLambda bool) (leave func()) {
	caller := m.call
	m.call = &call{start: len(m.log), lambda: isLambda}
	return func() { m.call.end, m.call = len(m.log), caller }
}

// execute runs a block that starts by declaring the given variables. It
// returns the jump that left the block, or opBlock if it ran to its end.
func (m *machine) execute(block *Node, params []*Var, args []argument) Op {
	outer, locals, open := m.block, len(m.locals), len(m.open)
	m.blocks++
	m.block = execution{m.blocks, len(m.log), len(m.touches)}
	for i, v := range params {
		m.declare(v, args[i])
	}
	exit := opBlock
	for _, n := range block.Kids {
		if exit = m.statement(n); exit != opBlock {
			break
		}
	}
	for _, b := range m.locals[locals:] {
		if b.array != nil {
			b.array.dead = true
		}
	}
	m.close(open)
	m.block, m.locals = outer, m.locals[:locals]
	return exit
}

func (m *machine) statement(n *Node) Op {
	m.steps++
	require(m.steps < maxSteps)
	switch n.Op {
	case opBlock:
		if n.N == lambda {
			// It is a function of its own, and reaches the outer variables through pointers.
			defer m.enterFunction(true)()
			for _, b := range m.locals {
				share(b.slots)
			}
		}
		return m.execute(n, nil, nil)
	case opDeclare:
		m.declare(n.Var, m.argument(n.Var, n.Kids))
	case opAssign:
		m.assign(m.touch(&m.slot(n.Kids[0])[0], n.Kids[0], true), m.pointer(n.Kids[1]))
	case opCopy:
		to := m.holder(n.Kids[0])
		for i, value := range m.readHolder(n.Kids[1]) {
			m.assign(m.touch(&to[i], n.Kids[0], true), value)
		}
	case opStore, opUpdate:
		value, a := uint64(m.integer(n.Kids[1]).n), m.element(n.Kids[0])
		if n.Op == opUpdate {
			value += m.load(a)
		}
		m.store(a, value)
	case opGather:
		m.sum = m.sum*uint32(1+30*n.N) + uint32(m.integer(n.Kids[0]).n)
	case opMove, opFill:
		m.fill(n)
	case opIf:
		if m.integer(n.Kids[0]).n != 0 {
			return m.statement(n.Kids[1])
		}
		return m.statement(n.Kids[2])
	case opFor:
		return m.loop(n)
	case opBreak, opContinue, opReturn:
		return n.Op
	case opCall, opCallIndirect:
		args := make([]argument, len(n.Kids))
		for i, v := range m.Funcs[n.N].Params {
			args[i] = m.argument(v, n.Kids[i:i+1])
		}
		result := m.invoke(n.N, args)
		m.sum += result
	}
	return opBlock
}

func (m *machine) loop(n *Node) Op {
	counter := len(m.locals)
	m.declare(n.Var, argument{})
	exit := opBlock
	for i, bound := int64(0), m.integer(n.Kids[0]).n; i < bound && exit != opBreak && exit != opReturn; i++ {
		m.locals[counter].number = i
		exit = m.statement(n.Kids[1])
	}
	m.locals = m.locals[:counter]
	if exit == opReturn {
		return exit
	}
	return opBlock
}
