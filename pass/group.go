package pass

// This file is the part of forward that moves stores together.
//
//	%a = load %from[0]              %a = load %from[0]
//	store %a, %to[0]        =>      %b = load %from[1]
//	%b = load %from[1]              store %a, %to[0]
//	store %b, %to[1]                store %b, %to[1]
//
// The loads end up ahead of the stores, but it is the stores that move: that
// needs no operand moved, and keeps only the results in registers meanwhile.

import (
	"cmp"
	"slices"

	"fullrestrict/ir"
)

// maxGroup bounds the stores that are moved together: a wide vector's worth, and not too many registers.
const maxGroup = 16

// A neighbour is a store, at a distance from the first of its kind.
type neighbour struct {
	store  *ir.Value
	offset int64
}

func (fw *forwarder) group(accesses []*ir.Value) {
	var sets [][]neighbour
	flush := func() {
		for _, set := range sets {
			fw.groupRuns(set)
		}
		sets = nil
	}
	for i, v := range accesses {
		if i > 0 && v.Block != accesses[i-1].Block || len(sets) > maxLookBlocks {
			flush()
		}
		if v.Op != ir.OpStore || v.AccessType().HoldsPointer() || v.AccessType().IsAggregate() {
			continue
		}
		var offset int64
		j := slices.IndexFunc(sets, func(set []neighbour) (known bool) {
			offset, known = fw.a.Distance(v.Addr(), set[0].store.Addr())
			return known && v.AccessType() == set[0].store.AccessType()
		})
		if j < 0 {
			j, offset, sets = len(sets), 0, append(sets, nil)
		}
		sets[j] = append(sets[j], neighbour{v, offset})
	}
	flush()
}

// groupRuns divides stores of one type into runs without a gap, and moves each run together.
func (fw *forwarder) groupRuns(set []neighbour) {
	slices.SortStableFunc(set, func(x, y neighbour) int { return cmp.Compare(x.offset, y.offset) })
	size := fw.access(set[0].store).Size
	for len(set) > 0 {
		run := []*ir.Value{set[0].store}
		for len(run) < min(len(set), maxGroup) && set[len(run)].offset == set[0].offset+int64(len(run))*size {
			run = append(run, set[len(run)].store)
		}
		set = set[len(run):]
		slices.SortFunc(run, func(x, y *ir.Value) int { return fw.a.CFG.Rank(y) - fw.a.CFG.Rank(x) })
		for i, target := 1, run[0]; i < len(run); i++ {
			fw.sink(run[i], target)
			target = run[i]
		}
	}
}

// sink moves a store down to just before another, if it can pass all in between.
func (fw *forwarder) sink(v, target *ir.Value) {
	var c crossing
	for at, budget := v.Next(), maxLook; at != target; at, budget = at.Next(), budget-1 {
		if at == nil || budget == 0 {
			return
		}
		// Past the start of a promise, the store would seem to be covered by it.
		starts := startsScope(at) || at.IsRestrict() && at.Decl() != nil || at.Op == ir.OpStore && at.AccessType().HoldsPointer()
		if starts || !fw.passes(&c, fw.access(v), at) {
			return
		}
	}
	if len(c.facts) > 0 && fw.needed(&c) && fw.commit(&c) {
		v.MoveBefore(target)
	}
}
