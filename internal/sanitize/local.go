package sanitize

import (
	"slices"

	"fullrestrict/ir"
)

// A restrict pointer whose block calls nothing is checked without the library.
// All the accesses under its promise are in sight, and each is surely based on
// it or surely not. So each one compares its bytes, inline, with those of the
// earlier ones that it could conflict with:
//
//	int *restrict p = a + i;
//	int v = *b;                    b's bytes are noted
//	*p = v;                        if p's bytes overlap them, report
//
// To the library the pointer is then a plain copy, so a loop that declares it is
// still a region. An access in a loop of the block counts if it sweeps one range,
// and is compared when that loop ends.

// maxPairs bounds the comparisons for one pointer.
const maxPairs = 64

// A span is the range that one access has touched since a pointer was assigned.
type span struct {
	access
	based     bool
	sweep     *region // of the loop that it sweeps through, or nil
	pointer   *variable
	assigned  *ir.Value
	earlier   []*span   // the spans that it must not overlap
	low, high *ir.Value // slots, if a later span needs them
}

// findLocalPromises takes the marks from the variables that can be checked
// inline, and returns their spans and the regions that those need.
func (fn *function) findLocalPromises() (spans []*span, regions []*region) {
	marks := map[*variable][]*ir.Value{}
	var assignments []*ir.Value
	for _, b := range fn.cfg.Order {
		for v := range b.Instrs() {
			if m := fn.marks[v]; m != nil && m.variable != nil {
				if marks[m.variable] = append(marks[m.variable], v); m.kind == assigns {
					assignments = append(assignments, v)
					m.variable.assignments++
				}
			}
		}
	}
	loops, compared := fn.cfg.Loops(), map[comparison]bool{}
	for _, assigned := range slices.Backward(assignments) { // inner blocks first
		pointer := fn.marks[assigned].variable
		if pointer.assignments > 1 {
			continue
		}
		list, ok := fn.spansOf(assigned, loops)
		if !ok || !pairUp(list, loops.Of(assigned.Block), compared) {
			continue
		}
		for _, s := range list {
			if s.sweep != nil && !slices.Contains(regions, s.sweep) {
				regions = append(regions, s.sweep)
			}
		}
		spans = append(spans, list...)
		for _, v := range marks[pointer] {
			if delete(fn.marks, v); v != assigned {
				v.Remove()
			}
		}
		fn.copies = append(fn.copies, assigned)
	}
	return spans, regions
}

// basedOn returns the values that are based on an assigned pointer, or nil if one of them gets out of sight.
func (fn *function) basedOn(assigned *ir.Value) map[*ir.Value]bool {
	based := map[*ir.Value]bool{assigned: true}
	for work := []*ir.Value{assigned}; len(work) > 0; work = work[1:] {
		for _, u := range work[0].Uses() {
			v := u.User
			m := fn.marks[v]
			switch {
			case based[v] || v.IsDebug() || v.Op == ir.OpICmp || v.AddrIndex() == int(u.Index) || isIntrinsic(v, "llvm.prefetch"):
			case fn.fixedEffects(v) != nil && (v.Type == ir.Void || !v.Type.IsPointer() || v.Unused()):
			case fn.derivedFrom(v) == work[0] && v.Type.IsPointer(),
				fn.merged[v] != nil && fn.merged[v] != v,
				m != nil && m.kind == assigns:
				based[v], work = true, append(work, v)
			default:
				return nil
			}
		}
	}
	return based
}

// extent returns the instructions from an assignment to the end of its variable's block, or nil if
// they include a call or a cycle without a header.
func (fn *function) extent(assigned *ir.Value) []*ir.Value {
	instrs, seen := []*ir.Value{assigned}, map[*ir.Block]bool{}
	for work := []*ir.Value{assigned.Next()}; len(work) > 0; work = work[1:] {
		for v := work[0]; v != nil; v = v.Next() {
			m := fn.marks[v]
			if m != nil && m.variable == fn.marks[assigned].variable {
				break
			}
			harmless := m != nil || fn.fixedEffects(v) != nil || v.IsIntrinsic() && !v.IsMemIntrinsic() || v.Op.IsCall() && fn.isArithmetic(v)
			if v.Op.IsCall() && !harmless || v.IsLifetime() && fn.watched(fn.root(v.Marked())) || v.Op == ir.OpAlloca {
				return nil
			}
			if instrs = append(instrs, v); !v.Op.IsTerminator() {
				continue
			}
			for _, succ := range v.Targets {
				if fn.irreducible(v.Block, succ) {
					return nil
				}
				if !seen[succ] {
					seen[succ], work = true, append(work, succ.First())
				}
			}
		}
	}
	return instrs
}

// spansOf returns a span for each access under a promise, in an order in which they can happen.
func (fn *function) spansOf(assigned *ir.Value, loops *ir.Loops) (spans []*span, ok bool) {
	based := fn.basedOn(assigned)
	if based == nil {
		return nil, false
	}
	instrs, sweeps := fn.extent(assigned), map[*ir.Loop]*region{}
	around := func(loop *ir.Loop) bool { return loop == nil || loop.Contains(assigned.Block) }
	for _, v := range instrs {
		for _, a := range fn.accessesOf(v) {
			s := &span{access: a, based: based[a.address], pointer: fn.marks[assigned].variable, assigned: assigned}
			if spans = append(spans, s); len(spans) > maxPairs || !fn.cfg.Precedes(assigned, v) {
				return nil, false
			}
			loop := loops.Of(v.Block)
			if around(loop) {
				continue
			}
			if sweeps[loop] == nil && around(loop.Parent) {
				sweeps[loop] = fn.newRegion(loop, loops)
			}
			if s.sweep = sweeps[loop]; s.sweep == nil || !s.sweep.sweeps(a) {
				return nil, false
			}
		}
	}
	order := func(s *span) int {
		if s.sweep != nil {
			return fn.cfg.Index(s.sweep.top.Header)
		}
		return fn.cfg.Index(s.at.Block)
	}
	slices.SortStableFunc(spans, func(a, b *span) int { return order(a) - order(b) })
	return spans, instrs != nil
}

// sweeps reports whether an access touches one unbroken range in a run of the region's loop.
func (r *region) sweeps(a access) bool {
	if !r.everyIteration(a.at.Block, r.top) || r.shapeOf(a.address, r.top) == irregular || !r.usesOnly(a.address, r.top, a.at.Block) {
		return false
	}
	stride, ok := r.stride(a.address, r.top, r.top)
	return ok && max(stride, -stride) <= a.site.size
}

// A comparison is of two accesses in each iteration of a loop. Several pointers may call for the same.
type comparison struct {
	first, second access
	loop          *ir.Loop
}

// pairUp lists for each span the earlier ones that it may conflict with, and reports whether they are few enough.
func pairUp(spans []*span, loop *ir.Loop, compared map[comparison]bool) bool {
	var needed []comparison
	for i, s := range spans {
		for _, t := range spans[:i] {
			c := comparison{t.access, s.access, loop}
			if s.based != t.based && (s.site.flags|t.site.flags)&siteWrite != 0 && !compared[c] {
				s.earlier, needed = append(s.earlier, t), append(needed, c)
			}
		}
	}
	if len(needed) > maxPairs {
		return false
	}
	for _, c := range needed {
		compared[c] = true
	}
	return true
}

// checkSpans adds the comparisons, or for a sweep leaves them to its region.
func (fn *function) checkSpans(spans []*span) {
	for _, s := range spans {
		for _, t := range s.earlier {
			if t.low == nil {
				t.low, t.high = fn.newSlot(), fn.newSlot()
				b := ir.Before(t.assigned)
				b.Store(fn.int(0), t.low, 8)
				b.Store(fn.int(0), t.high, 8)
			}
		}
	}
	for _, s := range spans {
		switch r := s.sweep; {
		case s.low == nil && len(s.earlier) == 0:
		case r != nil:
			r.patterns[r.top] = append(r.patterns[r.top], pattern{s.access, []*ir.Loop{r.top}, s})
		default:
			b := ir.Before(s.at)
			address := fn.i64(b, s.address)
			fn.checkSpan(b, s, address, address)
		}
	}
}

// checkSpan follows the accesses of a span, given the lowest and the highest of their addresses.
func (fn *function) checkSpan(b ir.Builder, s *span, low, last *ir.Value) {
	high := b.New(ir.OpAdd, ir.I64, last, fn.int(s.site.size))
	for _, t := range s.earlier {
		clash := fn.record(fn.site(site{place: s.pointer.place, name: s.pointer.name}), fn.site(t.site), fn.site(s.site), fn.bool(t.based))
		fn.compareRanges(b, clash, b.Load(ir.I64, t.low, 8), b.Load(ir.I64, t.high, 8), low, high)
	}
	if s.low != nil {
		b.Store(low, s.low, 8)
		b.Store(high, s.high, 8)
	}
}

// checkSweep is checkSpan for a loop that has made count accesses from base on.
func (r *region) checkSweep(b ir.Builder, s *span, base, count *ir.Value) {
	fn := r.fn
	stride, _ := r.stride(s.address, r.top, r.top)
	last := b.New(ir.OpAdd, ir.I64, base, b.New(ir.OpMul, ir.I64, b.New(ir.OpSub, ir.I64, count, fn.int(1)), fn.int(stride)))
	if stride < 0 {
		base, last = last, base
	}
	fn.checkSpan(b, s, base, last)
}
