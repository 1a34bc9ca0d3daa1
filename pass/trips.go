package pass

// This file finds the loops that run a small constant number of times, by running their counters.

import (
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// Bounds on a short loop, set near those below which LLVM unrolls a loop before it vectorises.
const (
	maxTrips        = 16
	maxUnrolled     = 400 // instructions, inner loops included
	maxPragmaTrips  = 256 // under #pragma unroll
	maxPragmaLength = 8000
)

// A trip describes a short loop.
type trip struct {
	exit *ir.Value // the branch that ends it; others may leave earlier
	stay int       // which of its targets stays in the loop
	// count is how often the branch stays before it leaves.
	count int
	size  int
}

func shortLoops(a *alias.Analysis, loops *ir.Loops, forSize bool) map[*ir.Loop]*trip {
	trips := map[*ir.Loop]*trip{}
	for _, l := range loops.All {
		limit, room := limits(l, forSize)
		size := 0
		for _, child := range l.Children {
			if t := trips[child]; t != nil {
				size += t.size
			} else {
				limit = 0
			}
		}
		for i := 0; i < len(l.Blocks) && limit > 0; i++ {
			for v := range l.Blocks[i].Instrs() {
				if loops.Of(v.Block) == l {
					size += cost(v)
				}
			}
		}
		for i := 0; i < len(l.Blocks) && limit > 0 && trips[l] == nil; i++ {
			if b := l.Blocks[i]; loops.Of(b) == l && a.CFG.Dominates(b, l.Latches[0]) {
				if t := countTrips(a, l, b.Last(), limit); t != nil && size*t.count <= room {
					t.size, trips[l] = size*t.count, t
				}
			}
		}
	}
	return trips
}

// limits returns how many trips, and how many instructions in all, a loop may be unrolled to.
func limits(l *ir.Loop, forSize bool) (trips, size int) {
	if len(l.Latches) != 1 {
		return 0, 0
	}
	for _, hint := range l.Latches[0].Last().Meta.Get("llvm.loop").Nodes() {
		switch name := hint.At(0).Str(); {
		case name == "llvm.loop.unroll.full", name == "llvm.loop.unroll.enable":
			return maxPragmaTrips, maxPragmaLength
		case strings.HasPrefix(name, "llvm.loop.") && name != "llvm.loop.mustprogress":
			return 0, 0 // the program has said what to do with this loop
		}
	}
	if forSize {
		return 2, tinySize
	}
	return maxTrips, maxUnrolled
}

// An amount is a number, or a value that the loop does not change plus a number.
type amount struct {
	base *ir.Value
	n    int64
	// wraps is set if a step to it may have overflowed, so that only equality can be told.
	wraps bool
}

// A counter evaluates values in one iteration of a loop.
type counter struct {
	a    *alias.Analysis
	loop *ir.Loop
	phis map[*ir.Value]amount
}

func countTrips(a *alias.Analysis, l *ir.Loop, exit *ir.Value, limit int) *trip {
	if exit.Op != ir.OpBr || len(exit.Args) == 0 || l.Contains(exit.Targets[0]) == l.Contains(exit.Targets[1]) {
		return nil
	}
	t := &trip{exit: exit, stay: slices.IndexFunc(exit.Targets, l.Contains)}
	c := counter{a, l, nil}
	for ; t.count <= limit; t.count++ {
		next := map[*ir.Value]amount{}
		for phi := range l.Header.Phis() {
			i := slices.Index(phi.Targets, l.Latches[0])
			if t.count == 0 {
				i = 1 - i
			}
			if len(phi.Args) != 2 {
				return nil
			}
			if x, ok := c.eval(phi.Args[i], 8); ok {
				next[phi] = x
			}
		}
		c.phis = next
		cond, ok := c.eval(exit.Args[0], 8)
		if !ok || cond.base != nil {
			return nil
		}
		if int(1+cond.n) != t.stay {
			return t
		}
	}
	return nil
}

func (c counter) eval(v *ir.Value, depth int) (amount, bool) {
	if v.Op == ir.OpInt {
		return amount{n: v.Int}, true
	}
	if x, known := c.phis[v]; known {
		return x, true
	}
	if x, ok := c.compute(v, depth); ok {
		return x, true
	}
	return amount{base: v}, !c.loop.Contains(c.a.Anchor(v).Block)
}

func (c counter) compute(v *ir.Value, depth int) (amount, bool) {
	if depth == 0 || v.IsConst() || !v.Op.IsPure() || len(v.Args) > 2 && v.Op != ir.OpGEP {
		return amount{}, false
	}
	x, ok := c.eval(v.Args[0], depth-1)
	if ok && v.Op == ir.OpGEP && v.Type.IsPointer() {
		offset, constant := c.a.Func.Module.Layout.ConstantOffset(v)
		return amount{x.base, x.n + offset, x.wraps || !v.HasFlag("inbounds")}, constant && small(offset)
	}
	y, known := x, ok
	if len(v.Args) == 2 && ok {
		y, known = c.eval(v.Args[1], depth-1)
	}
	switch {
	case !known:
	case x.base == nil && y.base == nil:
		n, ok := Evaluate(v, x.n, y.n)
		return amount{n: n}, ok
	case v.Op == ir.OpAdd && y.base == nil && small(y.n) && v.Type.Bits >= 32:
		return amount{x.base, x.n + y.n, x.wraps || !v.HasFlag("nsw")}, true
	case v.Op == ir.OpICmp && x.base != nil && y.base != nil && c.a.Same(x.base, y.base):
		// Integers that do not overflow keep their signed order, and pointers in one object their unsigned order.
		predicate, order := v.Predicate(), "s"
		if v.Args[0].Type.IsPointer() {
			order = "u"
		}
		if rest, ordered := strings.CutPrefix(predicate, order); ordered && !x.wraps && !y.wraps {
			predicate = "s" + rest
		} else if predicate != "eq" && predicate != "ne" {
			break
		}
		n, ok := compare(predicate, x.n, y.n)
		return amount{n: n}, ok
	}
	return amount{}, false
}

// small reports whether a step is too short for a short loop's steps to add up to 2^32.
func small(step int64) bool { return step > -1<<16 && step < 1<<16 }
