package pass

// Promote is the second half of sroa. It puts slots in registers by the classic
// method: a phi at each join of the blocks that store to a slot, then one walk
// of the dominator tree that gives each load the value last stored. Phis that
// nothing needs are removed afterwards, which costs less than avoiding them.

import (
	"slices"
	"strconv"

	"fullrestrict/ir"
)

// A slot is a scalar part of a stack variable.
type slot struct {
	offset, size int64
	typ          *ir.Type
	// restrict is set if the slot is a restrict pointer: an intrinsic that shows so.
	restrict *ir.Value
	decl     *ir.Value // its own decl, once it has one
	early    bool      // it is assigned before its decl
	views    []debugView
	defs     []*ir.Block
	value    *ir.Value // during the walk; nil for undef
}

// A debugView ties a slot to part of a source variable.
type debugView struct {
	declare    *ir.Value
	expression *ir.Node
}

// A promotion is a set of slots, with the instructions that use them.
type promotion struct {
	f        *ir.Func
	g        *ir.CFG
	slots    []*slot
	of       map[*ir.Value]*slot   // by load and store; their addresses do not matter
	resets   map[*ir.Value][]*slot // by lifetime start
	dead     []*ir.Value           // to remove at the end
	declares []*ir.Value           // the debug records that the slots' views take the place of
	phis     map[*ir.Block][]slotPhi
}

type slotPhi struct {
	slot *slot
	phi  *ir.Value
}

// newPromotion needs a graph in which every block with a use of a slot can be reached.
func newPromotion(g *ir.CFG) *promotion {
	g.Rank(g.Func.Entry().First())
	return &promotion{f: g.Func, g: g, of: map[*ir.Value]*slot{}, resets: map[*ir.Value][]*slot{}, phis: map[*ir.Block][]slotPhi{}}
}

// load adds a read of a slot.
func (p *promotion) load(at ir.Builder, s *slot) *ir.Value {
	v := at.New(ir.OpLoad, s.typ, p.f.Module.Undef(ir.Ptr))
	p.of[v] = s
	return v
}

// store adds a write of a slot.
func (p *promotion) store(at ir.Builder, s *slot, value *ir.Value) {
	p.of[at.New(ir.OpStore, ir.Void, value, p.f.Module.Undef(ir.Ptr))] = s
	s.defs = append(s.defs, at.Block)
}

// reset makes a slot undef at an instruction.
func (p *promotion) reset(at *ir.Value, s *slot) {
	p.resets[at], s.defs = append(p.resets[at], s), append(s.defs, at.Block)
}

func (p *promotion) run() {
	g := p.g
	placed := map[*ir.Value]bool{}
	for _, s := range p.slots {
		for _, b := range g.Joins(s.defs) {
			phi := b.NewPhi(s.typ)
			p.phis[b], placed[phi] = append(p.phis[b], slotPhi{s, phi}), true
		}
	}
	p.rename(p.f.Entry())
	for _, v := range p.dead {
		if v.Block != nil {
			v.Remove()
		}
	}
	sweep(p.f, func(v *ir.Value) bool { return placed[v] })
	for _, b := range g.Order {
		for _, sp := range p.phis[b] {
			if sp.phi.Block != nil && b.Start() != nil {
				p.describe(sp.slot, sp.phi, b.Start())
			}
		}
	}
	for _, v := range p.declares {
		v.Remove()
	}
}

func (p *promotion) rename(b *ir.Block) {
	type saved struct {
		slot  *slot
		value *ir.Value
	}
	var undo []saved
	set := func(s *slot, value *ir.Value) {
		undo, s.value = append(undo, saved{s, s.value}), value
	}
	get := func(s *slot) *ir.Value {
		if s.value == nil {
			return p.f.Module.Undef(s.typ)
		}
		return s.value
	}
	for _, sp := range p.phis[b] {
		set(sp.slot, sp.phi)
	}
	for v := range b.Instrs() {
		switch s := p.of[v]; {
		case s == nil:
			for _, s := range p.resets[v] {
				set(s, nil)
			}
		case v.Op == ir.OpLoad:
			v.Replace(get(s))
		default:
			set(s, v.Args[0])
			p.describe(s, v.Args[0], v)
			v.Remove()
		}
	}
	for _, succ := range b.Succs() {
		for _, sp := range p.phis[succ] {
			sp.phi.AddIncoming(get(sp.slot), b)
		}
	}
	for _, child := range p.g.Children(b) {
		p.rename(child)
	}
	for _, old := range slices.Backward(undo) {
		old.slot.value = old.value
	}
}

// describe tells the debugger that a slot has a new value from some instruction on.
func (p *promotion) describe(s *slot, value, before *ir.Value) {
	for _, view := range s.views {
		p.f.NewDebugValue(view.declare, value, view.expression).MoveBefore(before)
	}
}

// view ties a slot to the variable that a debug record places at an offset in the same alloca.
func (s *slot) view(declare *ir.Value, offset, room int64) {
	size := room
	for t := declare.Args[1].Node.Ref("type"); t != nil; t = t.Ref("baseType") {
		if bits := t.Get("size").Int(); bits > 0 {
			size = bits / 8
			break
		}
	}
	number := func(bytes int64) ir.Field { return ir.Field{Text: strconv.FormatInt(8*bytes, 10)} }
	switch start := s.offset - offset; {
	case start == 0 && s.size >= size || start == 0 && s.size == room:
		s.views = append(s.views, debugView{declare, declare.Args[2].Node})
	case start >= 0 && start+s.size <= size:
		m := declare.Block.Func.Module
		s.views = append(s.views, debugView{declare, m.InlineNode("DIExpression", ir.Field{Text: "DW_OP_LLVM_fragment"}, number(start), number(s.size))})
	}
}
