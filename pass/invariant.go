package pass

// Some facts of a scope that starts anew in each iteration hold between any two
// iterations all the same. Say that an access M has the same address in every
// iteration, and runs in each one that an access B runs in. Then each run of B
// is apart from that iteration's M, and so from every M:
//
//	for (i = 0; i < n; i++)
//	  accumulate(sum, &x[i]);     // *sum += *x, both restrict
//
// Lower states such facts as metadata, in a domain of their own, so that LLVM
// keeps a coefficient or a sum in a register. They hold for one execution of
// the loop, so if that can repeat, a barrier stands before the loop.

import (
	"slices"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// Bounds for one loop.
const (
	maxInvariants   = 64
	maxLoopAccesses = 512
)

// invariants adds the facts that rely on a pointer that is not safe to state as it is.
func (l *lowering) invariants() {
	bodies := map[*ir.Loop][]*ir.Value{}
	for _, v := range l.accesses {
		loop := l.loops.Of(v.Block)
		if loop != nil && l.trips[loop] == nil && !l.allSafe(l.a.Profile(v).InForce) {
			bodies[loop] = append(bodies[loop], v)
		}
	}
	for _, loop := range l.loops.All {
		if body := bodies[loop]; len(body) <= maxLoopAccesses {
			for _, group := range l.invariantGroups(loop, body) {
				l.stateInvariant(loop, group, body)
			}
		}
	}
}

// invariantGroups returns the loads and stores whose address a loop does not change, by address.
func (l *lowering) invariantGroups(loop *ir.Loop, body []*ir.Value) (groups [][]*ir.Value) {
	for _, v := range body {
		if !v.IsSimple() || loop.Contains(l.a.Anchor(v.Addr()).Block) {
			continue
		}
		i := slices.IndexFunc(groups, func(group []*ir.Value) bool {
			distance, known := l.a.Distance(v.Addr(), group[0].Addr())
			return known && distance == 0 && v.AccessType() == group[0].AccessType()
		})
		if i >= 0 {
			groups[i] = append(groups[i], v)
		} else if len(groups) < maxInvariants {
			groups = append(groups, []*ir.Value{v})
		}
	}
	return groups
}

func (l *lowering) stateInvariant(loop *ir.Loop, group, body []*ir.Value) {
	base := alias.Base(group[0].Addr())
	var guards []guard
	for _, pred := range l.a.CFG.Preds(loop.Header) {
		if loop.Contains(pred) || !l.again(pred) {
			continue
		}
		if !l.canGuard || !l.a.CFG.Precedes(base, pred.Last()) {
			return
		}
		guards = append(guards, guard{alias.Point{Block: pred, After: lastBefore(pred.Last())}, base, !l.constant(base), commonTag(group)})
	}
	var scope *ir.Node
	for _, other := range body {
		fact, ok := l.invariantFact(loop, group, other)
		if !ok || l.allSafe(fact.Objects) || !l.allow(fact) {
			continue
		}
		if scope == nil {
			if l.invariantDomain == nil {
				l.invariantDomain = l.m.NewDomain(ir.Unquote(l.a.Func.Name) + ": across iterations")
			}
			scope = l.m.NewScope(l.invariantDomain, fact.Objects[0].Scope.ScopeName())
		}
		l.listsOn[other] = append(l.listsOn[other], scope)
	}
	if scope == nil {
		return
	}
	for _, v := range group {
		l.scopesOn[v] = append(l.scopesOn[v], scope)
	}
	for _, g := range guards {
		l.barriers, l.starts = append(l.barriers, g), append(l.starts, start{g.at, scope})
	}
}

// lastBefore returns the instruction before v that is no phi, or nil.
func lastBefore(v *ir.Value) *ir.Value {
	if prev := v.Prev(); prev != nil && prev.Op != ir.OpPhi {
		return prev
	}
	return nil
}

// invariantFact looks for a member of a group that is apart from another access in every iteration that this runs in.
func (l *lowering) invariantFact(loop *ir.Loop, group []*ir.Value, other *ir.Value) (Fact, bool) {
	effects := l.a.Effects(other)
	for _, v := range group {
		x := l.a.Effects(v).Accesses[0]
		unsettled := func(y alias.Access) bool { return l.a.ByAddress(x, y) == alias.MayAlias }
		// One of the two must be sure to write, or they could share the address in this iteration.
		if !x.Write && other.Op != ir.OpStore || !slices.ContainsFunc(effects.Accesses, unsettled) {
			continue
		}
		answer := l.a.Separate(l.a.Profile(v), l.a.Profile(other), nil)
		if answer.Result == alias.NoAlias && (l.a.CFG.Precedes(v, other) || l.leadsTo(loop, other, v)) {
			return Fact{X: v, Y: other, Objects: answer.Objects, Use: AsInvariant}, true
		}
	}
	return Fact{}, false
}

// leadsTo reports whether one instruction of a loop is sure to be followed by another in the same iteration.
func (l *lowering) leadsTo(loop *ir.Loop, from, to *ir.Value) bool {
	work := []*ir.Value{from}
	for i := 0; i < len(work); i++ {
		v := work[i]
		for ; v != to && !v.Op.IsTerminator(); v = v.Next() {
			if v.Op == ir.OpCall && (!v.IsIntrinsic() || l.a.Effects(v).Opaque) || v.IsVolatile() { // it may not come back
				return false
			}
		}
		if v != to && (v.Op != ir.OpBr && v.Op != ir.OpSwitch || len(work) > maxLookBlocks) {
			return false
		}
		for j := 0; v != to && j < len(v.Targets); j++ {
			next := v.Targets[j]
			if l.loops.Of(next) != loop || l.a.CFG.Index(next) <= l.a.CFG.Index(v.Block) {
				return false
			}
			if !slices.Contains(work, next.First()) {
				work = append(work, next.First())
			}
		}
	}
	return true
}
