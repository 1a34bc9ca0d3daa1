package gen

// call returns a call, in a block with any variables that its arguments need.
func (g *generator) call(s scope, callee int) *Node {
	s = s.inner()
	var before, args []*Node
	for _, param := range g.Funcs[callee].Params {
		arg := g.argument(&s, param.Kind)
		switch {
		case arg != nil:
		case param.Kind == kRows:
			return g.store(&s)
		case param.Kind == kSlotRef:
			v := &Var{Name: g.newVar(kRestrict).Name, Kind: kRestrict}
			before, arg = append(before, naming(opDeclare, v, g.claim(&s))), naming(opSlot, v)
		default:
			made := naming(opDeclare, g.newVar(kHolder))
			for range g.Fields {
				made.Kids = append(made.Kids, g.claim(&s))
			}
			before, arg = append(before, made), naming(opHolder, made.Var)
		}
		args = append(args, arg)
	}
	call := numbered(oneOf(g.Rand, opCall, opCall, opCall, opCall, opCallIndirect), callee, args...)
	if before == nil {
		return call
	}
	return node(opBlock, append(before, call)...)
}

// recurse calls the function itself, counting its last parameter down.
func (g *generator) recurse(s scope) *Node {
	left := naming(opInt, s.ints[0])
	call := g.call(s, g.fn)
	last := call
	if call.Op == opBlock {
		last = call.Kids[len(call.Kids)-1]
	}
	if last.Op == opCall || last.Op == opCallIndirect {
		last.Kids[len(last.Kids)-1] = binary(binary(left, '&', constant(3)), '-', constant(1))
	}
	return node(opIf, binary(left, '&', constant(3)), node(opBlock, call), node(opBlock))
}
