package sanitize

import (
	"slices"

	"fullrestrict/ir"
)

// This file finds the accesses whose addresses step evenly through a loop nest.
// No trip count is worked out: the loop counts its own iterations, and LLVM
// turns that into a formula where it can.
//
// Arithmetic on 32 bits or more is taken not to wrap. Two addresses in one object
// of fewer than 2^31 elements cannot tell the difference.

// A shape says how a value changes over a loop nest.
type shape uint8

const (
	irregular shape = iota
	linear          // a sum of the loops' iteration numbers, each times an invariant
	fixed
)

// maxTerms bounds an expression, written out as a tree.
const maxTerms = 1000

type shapeKey struct {
	v    *ir.Value
	loop *ir.Loop
}

func inside(v *ir.Value, loop *ir.Loop) bool { return v.Block != nil && loop.Contains(v.Block) }

// invariant reports whether v is the same throughout a run of the loop, and can be computed again after it.
func (r *region) invariant(v *ir.Value, loop *ir.Loop) bool { return r.shapeOf(v, loop) == fixed }

func (r *region) shapeOf(v *ir.Value, loop *ir.Loop) shape {
	if !inside(v, loop) {
		return fixed
	}
	key := shapeKey{v, loop}
	s, known := r.shapes[key]
	if !known {
		r.shapes[key] = irregular
		s = r.findShape(v, loop)
		r.terms[key] = 1
		for _, arg := range v.Args {
			r.terms[key] = min(r.terms[key]+r.terms[shapeKey{arg, loop}], maxTerms)
		}
		if r.terms[key] == maxTerms {
			s = irregular
		}
		r.shapes[key] = s
	}
	return s
}

func (r *region) findShape(v *ir.Value, loop *ir.Loop) shape {
	switch {
	case v.Op == ir.OpPhi:
		if init, next := r.induction(v); init != nil && r.steps(next, v, loop) {
			return min(linear, r.shapeOf(init, loop))
		}
		return irregular
	case v.Op == ir.OpLoad:
		// A region stores no pointers, so one in memory stays as it is.
		if v.Type.IsPointer() && r.invariant(v.Addr(), loop) && !r.overwritten(v) {
			return fixed
		}
		return irregular
	case v.Op == ir.OpFreeze || r.fn.derivedFrom(v) != nil && v.Op == ir.OpCall && len(v.CallArgs()) == 1:
		return r.shapeOf(v.Args[0], loop)
	case !v.Op.IsPure() || v.Op == ir.OpIntToPtr || v.Op == ir.OpPtrToInt || v.Type.Kind == ir.KindVector || mayTrap(v):
		return irregular
	}
	worst, varying := fixed, 0
	for _, arg := range v.Args {
		s := r.shapeOf(arg, loop)
		if worst = min(worst, s); s != fixed {
			varying++
		}
	}
	if worst != linear {
		return worst
	}
	switch v.Op {
	case ir.OpGEP, ir.OpBitcast:
		if v.Type.IsPointer() {
			return linear
		}
	case ir.OpAdd, ir.OpSub, ir.OpSExt, ir.OpZExt, ir.OpTrunc, ir.OpMul, ir.OpShl:
		if v.Type.Bits >= 32 && (v.Op != ir.OpMul || varying == 1) && (v.Op != ir.OpShl || r.invariant(v.Args[1], loop)) {
			return linear
		}
	}
	return irregular
}

func mayTrap(v *ir.Value) bool {
	divides := v.Op == ir.OpUDiv || v.Op == ir.OpSDiv || v.Op == ir.OpURem || v.Op == ir.OpSRem
	return divides && (v.Args[1].Op != ir.OpInt || v.Args[1].Int <= 0)
}

// overwritten reports whether the region visibly stores something else over the pointer that a load reads.
func (r *region) overwritten(load *ir.Value) bool {
	base, offset, exact := r.fn.decompose(load.Addr())
	return slices.ContainsFunc(r.stores, func(store *ir.Value) bool {
		if store.Op != ir.OpStore {
			return r.fn.root(store.Args[0]) == r.fn.root(base)
		}
		other, at, known := r.fn.decompose(store.Addr())
		if r.fn.root(other) != r.fn.root(base) {
			return false
		}
		if other == base && exact && known {
			return at < offset+8 && offset < at+r.fn.m.Layout.StoreSize(store.AccessType())
		}
		return other != base || !exact || at < offset+8 // an array that starts after the pointer cannot reach it
	})
}

// decompose returns the pointer that an address is an offset from, the constant
// part of that offset, and whether that is all of it.
func (fn *function) decompose(address *ir.Value) (base *ir.Value, offset int64, exact bool) {
	exact = true
	for base = address.StripCasts(); base.Op == ir.OpGEP; base = base.Args[0].StripCasts() {
		steps, ok := fn.m.Layout.Steps(base)
		exact = exact && ok
		for _, step := range steps {
			offset, exact = offset+step.Offset, exact && step.Stride == 0
		}
	}
	return base, offset, exact
}

// induction returns the first value of a phi in a loop's header, and the value that follows it. They are nil for any other phi.
func (r *region) induction(phi *ir.Value) (init, next *ir.Value) {
	loop := r.loops.Of(phi.Block)
	if loop.Header != phi.Block || !phi.Type.IsPointer() && (phi.Type.Kind != ir.KindInt || phi.Type.Bits < 32) {
		return nil, nil
	}
	next = phi.Incoming(loop.Latches[0])
	if slices.ContainsFunc(loop.Latches, func(b *ir.Block) bool { return phi.Incoming(b) != next }) {
		return nil, nil
	}
	return phi.Incoming(r.entries[loop]), next
}

// steps reports whether v is phi plus an amount that is the same throughout a loop around both.
func (r *region) steps(v, phi *ir.Value, loop *ir.Loop) bool {
	for v != phi {
		if !inside(v, loop) || v.Op != ir.OpAdd && v.Op != ir.OpSub && v.Op != ir.OpGEP && !keepsValue(v) {
			return false
		}
		args := v.Args
		if v.Op == ir.OpAdd && r.invariant(args[0], loop) {
			args = []*ir.Value{args[1], args[0]}
		}
		if slices.ContainsFunc(args[1:], func(arg *ir.Value) bool { return !r.invariant(arg, loop) || r.loads(arg, loop) }) {
			return false
		}
		v = args[0]
	}
	return true
}

// keepsValue reports whether v is its operand in another type, as long as nothing wraps.
func keepsValue(v *ir.Value) bool {
	resized := v.Op == ir.OpSExt || v.Op == ir.OpZExt || v.Op == ir.OpTrunc
	return resized && v.Type.Bits >= 32 || (v.Op == ir.OpBitcast || v.Op == ir.OpFreeze) && v.Type.IsPointer()
}

// loads reports whether an invariant needs a load in the loop, which may not have been reached.
func (r *region) loads(v *ir.Value, loop *ir.Loop) bool {
	return inside(v, loop) && (v.Op == ir.OpLoad || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return r.loads(arg, loop) }))
}

// usesOnly reports whether every induction variable in a value of the nest belongs to a loop around b.
func (r *region) usesOnly(v *ir.Value, nest *ir.Loop, b *ir.Block) bool {
	if r.invariant(v, nest) {
		return true
	}
	if v.Op == ir.OpPhi {
		init, _ := r.induction(v)
		return r.loops.Of(v.Block).Contains(b) && r.usesOnly(init, nest, b)
	}
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !r.usesOnly(arg, nest, b) })
}

// everyIteration reports whether a block of a loop runs in each iteration, except perhaps the last.
func (r *region) everyIteration(b *ir.Block, loop *ir.Loop) bool {
	return !slices.ContainsFunc(loop.Latches, func(latch *ir.Block) bool { return !r.fn.cfg.Dominates(b, latch) })
}

// uniform reports whether an inner loop runs alike in all iterations of the loops out to outer.
func (r *region) uniform(inner, outer *ir.Loop) bool {
	for _, e := range r.exits[inner] {
		branch := e.from.Last()
		if r.loops.Of(e.from) != inner || !r.everyIteration(e.from, inner) || branch.Op != ir.OpBr {
			return false
		}
		test := branch.Args[0]
		if r.invariant(test, outer) {
			continue
		}
		if test.Op != ir.OpICmp {
			return false
		}
		for _, side := range test.Args {
			if r.shapeOf(side, outer) == irregular || !r.usesOnly(side, outer, e.from) {
				return false
			}
		}
		for loop := inner.Parent; loop != outer.Parent; loop = loop.Parent {
			x, ok1 := r.stride(test.Args[0], loop, outer)
			y, ok2 := r.stride(test.Args[1], loop, outer)
			if !ok1 || !ok2 || x != y {
				return false
			}
		}
	}
	return true
}

// stride returns what a value that is linear in a nest gains in each iteration of one of its loops, if that is a constant.
func (r *region) stride(v *ir.Value, loop, nest *ir.Loop) (int64, bool) {
	if r.invariant(v, nest) {
		return 0, true
	}
	if v.Op == ir.OpPhi {
		init, next := r.induction(v)
		if v.Block != loop.Header {
			return r.stride(init, loop, nest)
		}
		return r.increment(next, v)
	}
	strides := make([]int64, len(v.Args))
	for i, arg := range v.Args {
		var ok bool
		if strides[i], ok = r.stride(arg, loop, nest); !ok {
			return 0, false
		}
	}
	switch {
	case !slices.ContainsFunc(strides, func(s int64) bool { return s != 0 }):
		return 0, true
	case v.Op == ir.OpAdd:
		return strides[0] + strides[1], true
	case v.Op == ir.OpSub:
		return strides[0] - strides[1], true
	case v.Op == ir.OpMul && (v.Args[0].Op == ir.OpInt || v.Args[1].Op == ir.OpInt):
		return strides[0]*v.Args[1].Int + strides[1]*v.Args[0].Int, true
	}
	if v.Op != ir.OpGEP {
		return strides[0], keepsValue(v)
	}
	steps, ok := r.fn.m.Layout.Steps(v)
	for i, step := range steps {
		strides[0] += step.Stride * strides[i+1]
	}
	return strides[0], ok
}

// increment returns the constant by which v exceeds an induction variable, if it is one.
func (r *region) increment(v, phi *ir.Value) (total int64, ok bool) {
	for ; v != phi; v = v.Args[0] {
		switch {
		case v.Op == ir.OpGEP:
			offset, constant := r.fn.m.Layout.ConstantOffset(v)
			if total += offset; !constant {
				return 0, false
			}
		case v.Op == ir.OpAdd && v.Args[1].Op == ir.OpInt:
			total += v.Args[1].Int
		case v.Op == ir.OpSub && v.Args[1].Op == ir.OpInt:
			total -= v.Args[1].Int
		case !keepsValue(v):
			return 0, false
		}
	}
	return total, total == int64(int32(total))
}

// nestOf returns the loops, innermost first, over which an access touches an even pattern.
func (r *region) nestOf(a access) (nest []*ir.Loop) {
	b := a.at.Block
	for loop := r.loops.Of(b); loop != r.top.Parent && len(nest) < dimensions; b, loop = r.entries[loop], loop.Parent {
		if r.loops.Of(b) != loop || !r.everyIteration(b, loop) || r.shapeOf(a.address, loop) == irregular ||
			!r.usesOnly(a.address, loop, a.at.Block) || !r.invariant(r.fn.root(a.address), loop) ||
			slices.ContainsFunc(nest, func(inner *ir.Loop) bool { return !r.uniform(inner, loop) }) {
			break
		}
		nest = append(nest, loop)
	}
	return nest
}

// An evaluation computes values of a loop nest again, after it, as they were in its first iteration or one step on.
type evaluation struct {
	r       *region
	b       ir.Builder
	nest    *ir.Loop
	stepped *ir.Loop // the loop that is in its second iteration, or nil
	first   *evaluation
	values  map[*ir.Value]*ir.Value
	// known holds the copies made at this place by their operands, since the front end repeats itself.
	known map[expression]*ir.Value
}

// An expression identifies what an instruction with up to three operands computes.
type expression struct {
	op          ir.Op
	t, elem     *ir.Type
	flags, text string
	args        [3]*ir.Value
	restrict    bool
}

func (fn *function) expressionOf(v *ir.Value, args []*ir.Value) (e expression, ok bool) {
	e = expression{op: v.Op, t: v.Type, elem: v.Elem, flags: v.Flags, text: v.Text, restrict: fn.marks[v] != nil}
	return e, copy(e.args[:], args) == len(args) && (!e.restrict || fn.marks[v].kind == reads)
}

func (e *evaluation) step(loop *ir.Loop) *evaluation {
	return &evaluation{e.r, e.b, e.nest, loop, e, map[*ir.Value]*ir.Value{}, e.known}
}

func (e *evaluation) of(v *ir.Value) *ir.Value {
	if !inside(v, e.nest) {
		return v
	}
	if e.first != nil && e.r.invariant(v, e.nest) {
		return e.first.of(v)
	}
	if e.values[v] == nil {
		e.values[v] = e.compute(v)
	}
	return e.values[v]
}

func (e *evaluation) compute(v *ir.Value) *ir.Value {
	fn := e.r.fn
	if v.Op == ir.OpPhi {
		init, next := e.r.induction(v)
		if e.stepped != nil && v.Block == e.stepped.Header {
			return e.first.of(next)
		}
		return e.of(init)
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = e.of(arg)
	}
	key, shared := fn.expressionOf(v, args)
	if shared && e.known[key] != nil {
		return e.known[key]
	}
	c := e.b.Insert(fn.Copy(v))
	c.Name, c.Meta = "", nil
	c.Meta.Set("dbg", e.b.Loc)
	if c.SetArgs(args...); v.Op != ir.OpICmp && v.Op != ir.OpFCmp {
		c.Flags = "" // the second iteration may be one that never ran
	}
	if m := fn.marks[v]; m != nil {
		fn.marks[c] = m
	}
	if shared {
		e.known[key] = c
	}
	return c
}
