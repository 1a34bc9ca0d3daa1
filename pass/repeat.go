package pass

// A promise holds for one execution of its block, but LLVM applies scoped
// metadata between any two executions of two instructions. Where a scope can
// repeat, the two differ, and metadata alone is a miscompile.
//
// A barrier between the executions mends that: an empty asm that may read and
// write any memory. LLVM moves no access across it and carries no value past
// it. It must also be given the pointer, or it would miss stack memory whose
// address goes nowhere else.
//
// A barrier costs little beside a loop, but within an innermost loop it rules
// out vectors. So only a scope with a real loop of its own is guarded. A short
// constant loop is not real, since LLVM will unroll it.

import (
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// scopes says, for the restrict pointers of one function, which repeat and which can be guarded.
type scopes struct {
	a     *alias.Analysis
	loops *ir.Loops
	trips map[*ir.Loop]*trip // of the short loops
	// whole is set if the function's body may repeat as a whole.
	whole    bool
	canGuard bool
	unsafe   bool // nothing counts as repeating
	// accesses holds the instructions that have a profile, and covered those at which each pointer is in force.
	accesses []*ir.Value
	covered  map[*alias.Object][]*ir.Value
	guards   map[*alias.Object][]guard
}

// A guard is one barrier.
type guard struct {
	at       alias.Point
	pointer  *ir.Value // nil for none
	captures bool
	tag      *ir.Node // the type that it may read and write, as a !tbaa tag; nil for any
}

// changed says that f is about to differ from what scopesOf last found.
func (u *unit) changed(f *ir.Func) { delete(u.scoped, f) }

// scopesOf analyses f, unless that was done and no pass has since called changed.
func (u *unit) scopesOf(f *ir.Func) *scopes {
	if s := u.scoped[f]; s != nil {
		return s
	}
	a := u.analyze(f)
	s := &scopes{
		a: a, loops: a.CFG.Loops(), whole: u.graph.repeats(f), unsafe: u.Fault == NoRepeatGuard,
		covered: map[*alias.Object][]*ir.Value{}, guards: map[*alias.Object][]guard{},
	}
	u.scoped[f], s.trips = s, shortLoops(a, s.loops, u.Size)
	// A GPU has no plain register constraint, and a call in a funclet needs a bundle.
	s.canGuard = !slices.ContainsFunc([]string{"nvptx", "amdgcn", "r600", "spir", "dxil", "bpf"}, func(target string) bool { return strings.HasPrefix(u.m.Triple, target) })
	for _, b := range a.CFG.Order {
		for v := range b.Instrs() {
			s.canGuard = s.canGuard && (!v.Op.IsPad() || v.Op == ir.OpLandingPad)
			p := a.Profile(v)
			if p == nil {
				continue
			}
			s.accesses = append(s.accesses, v)
			for _, o := range p.InForce {
				s.covered[o] = append(s.covered[o], v)
			}
		}
	}
	return s
}

// again reports whether a block may run twice within LLVM's sight.
func (s *scopes) again(b *ir.Block) bool { return !s.unsafe && (s.whole || s.a.CFG.InCycle(b)) }

func (s *scopes) repeats(o *alias.Object) bool { return s.again(o.Start.Block) }

// realLoop returns the innermost real loop around a block that does not hold start, or nil.
func (s *scopes) realLoop(b, start *ir.Block) *ir.Loop {
	for l := s.loops.Of(b); l != nil && (start == nil || !l.Contains(start)); l = l.Parent {
		if s.trips[l] == nil {
			return l
		}
	}
	return nil
}

// guardable reports whether barriers can make the facts of a pointer that repeats safe, at little cost.
func (s *scopes) guardable(o *alias.Object) bool {
	guards, known := s.guards[o]
	if !known {
		if s.canGuard && s.ownsLoop(o, o.Start.Block) {
			guards = s.plan(o)
		}
		s.guards[o] = guards
	}
	return guards != nil
}

// ownsLoop reports whether o is in force in a real loop that runs anew, at most once, after each pass of a block.
func (s *scopes) ownsLoop(o *alias.Object, b *ir.Block) bool {
	around := s.realLoop(b, nil)
	return slices.ContainsFunc(s.covered[o], func(v *ir.Value) bool {
		return s.realLoop(v.Block, b) != nil && (around == nil || around.Contains(v.Block))
	})
}

// plan places a pointer's barriers, or returns nil if one would stand in an innermost loop.
func (s *scopes) plan(o *alias.Object) (guards []guard) {
	a := s.a
	if !o.InRegister() {
		// Given the holder, a barrier may read the pointer, so whatever was stored there has escaped.
		if holder := a.Holder(o); holder != nil {
			return []guard{{at: o.Start, pointer: holder}}
		}
		return nil
	}
	tag := commonTag(slices.DeleteFunc(slices.Clone(s.covered[o]), func(v *ir.Value) bool { return !slices.Contains(a.Profile(v).Based, o) }))
	for _, v := range o.Intrinsics {
		if a.Keeps(o, v.Args[0]) {
			continue
		}
		g := guard{a.After(v), alias.Base(v), true, tag}
		if a.CFG.Precedes(g.pointer, o.Decl) {
			g.at = o.Start
		}
		if !s.ownsLoop(o, g.at.Block) {
			return nil
		}
		if !slices.Contains(guards, g) {
			guards = append(guards, g)
		}
	}
	if len(guards) == 1 && s.constant(guards[0].pointer) {
		guards[0].captures = false
	}
	if slices.ContainsFunc(s.covered[o], func(v *ir.Value) bool {
		return !slices.ContainsFunc(guards, func(g guard) bool { return a.Precedes(g.at, v) })
	}) {
		guards = append(guards, guard{at: o.Start, tag: tag})
	}
	return guards
}

// commonTag returns a !tbaa tag that covers all of some accesses, if they are
// of one type. Whatever overlaps them has that type too, so their barrier need
// not hold up the pointers and the bounds that the loop around it loads.
func commonTag(accesses []*ir.Value) *ir.Node {
	var t *ir.Node
	for _, v := range accesses {
		own := alias.AccessedType(v)
		if own == nil || t != nil && own != t {
			return nil
		}
		t = own
	}
	if t == nil {
		return nil
	}
	return t.Module().NewNode("", ir.Field{Node: t}, ir.Field{Node: t}, ir.IntField(0))
}

// constant reports whether a pointer is into one object in every repetition.
// Each barrier is then given that object, so none has to capture it for the others.
func (s *scopes) constant(pointer *ir.Value) bool {
	return pointer.Op == ir.OpAlloca || pointer.IsConst() || pointer.Op == ir.OpParam && !s.whole
}

// builderAt returns a builder for a point. It keeps the entry block's allocas together.
func builderAt(p alias.Point) ir.Builder {
	at := p.Block.Start()
	if p.After != nil && !p.After.Op.IsPad() {
		at = p.After.Next()
	}
	for at.Op == ir.OpAlloca && p.Block == p.Block.Func.Entry() && len(at.Args) == 0 {
		at = at.Next()
	}
	return ir.Builder{Block: p.Block, Before: at}
}

// place adds a guard's barrier.
func (g guard) place(at ir.Builder) {
	m := at.Module()
	var v *ir.Value
	if g.pointer == nil || g.pointer.Op == ir.OpNull || g.pointer.Op == ir.OpUndef {
		v = at.CallValue(ir.Void, m.Asm(`sideeffect "", "~{memory}"`))
	} else if v = at.CallValue(ir.Void, m.Asm(`sideeffect "", "r,~{memory}"`), g.pointer); !g.captures {
		v.Call.ArgAttrs[0] = "nocapture"
	}
	v.Call.Attrs = barrierAttrs
	v.Meta.Set("tbaa", g.tag)
}

// barrierAttrs keep a barrier from costing its function more than it must.
const barrierAttrs = "nounwind willreturn nofree nosync"
