package pass

// Unroll replaces a short constant loop with a copy of its body for each trip.
//
//	for (c = 0; c < 2; c++)            to[0] = from[0] * gain[0];
//	  to[c] = from[c] * gain[c];  =>   to[1] = from[1] * gain[1];
//
// A scope that repeats and has no real loop of its own gets no metadata, so its
// facts must be used directly, and forward works on straight-line code. The
// compiler's pipeline unrolls only for that. A scope that is declared in the
// loop is fresh in each copy; one that is declared outside is shared.
//
// It gives up on a loop with a call that may not be duplicated, an alloca or an
// exception pad, and on one whose scopes reach past its exits.

import (
	"slices"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

func unroll(u *unit, f *ir.Func) {
	for range maxRounds { // inner loops first
		pruneBlocks(f)
		s := u.scopesOf(f)
		wanted := map[*ir.Loop]bool{}
		for _, o := range s.a.Objects() {
			if !s.repeats(o) || s.guardable(o) {
				continue
			}
			for _, v := range s.covered[o] {
				wanted[s.loops.Of(v.Block)] = true
			}
		}
		named := map[*ir.Node][]*ir.Value{}
		for v := range f.Instrs() {
			if v.ScopeIndex() >= 0 {
				named[v.Scope()] = append(named[v.Scope()], v)
			}
		}
		var slots []*ir.Value
		loops := slices.DeleteFunc(slices.Clone(s.loops.All), func(l *ir.Loop) bool {
			return s.trips[l] == nil || len(l.Children) > 0 || u.selective && !wanted[l] || !unrollable(l, named)
		})
		if len(loops) == 0 {
			return
		}
		u.changed(f)
		for _, l := range loops {
			slots = append(slots, demote(l)...)
		}
		for _, l := range loops {
			unrollLoop(l, s.trips[l])
		}
		p := newPromotion(pruneBlocks(f))
		for _, slot := range slots {
			splitter{examine(slot), p, u.m}.split()
		}
		p.run()
		reorder(f)
		simplify(f)
	}
}

// startsScope reports whether a scope starts anew at an instruction.
func startsScope(v *ir.Value) bool {
	return v.Intrinsic() == ir.NoAliasDecl || v.Intrinsic() == ir.ScopeDecl
}

func unrollable(l *ir.Loop, named map[*ir.Node][]*ir.Value) bool {
	layout := l.Header.Func.Module.Layout
	for _, b := range l.Blocks {
		for v := range b.Instrs() {
			if b.AddressTaken || !movable(v) || v.Op.IsPad() {
				return false
			}
			if startsScope(v) && slices.ContainsFunc(named[v.Scope()], func(user *ir.Value) bool { return !l.Contains(user.Block) }) {
				return false
			}
			// A variable in memory would be left with a decl for each copy.
			if v.Intrinsic() == ir.NoAliasDecl && !alias.Base(v.Args[0]).IsConst() {
				return false
			}
			storable := !v.Op.IsTerminator() && !v.Type.IsAggregate() && layout.Sized(v.Type)
			if !storable && slices.ContainsFunc(v.Uses(), func(u ir.Use) bool { return usedOutside(l, u) != nil }) {
				return false
			}
		}
	}
	return true
}

// usedOutside returns the instruction before which a use needs its value, if that lies outside a loop.
func usedOutside(l *ir.Loop, u ir.Use) *ir.Value {
	at := u.User
	if at.Op == ir.OpPhi {
		at = at.Targets[u.Index].Last()
	}
	if at.IsDebug() || l.Contains(at.Block) {
		return nil
	}
	return at
}

// demote passes the values that outlive a loop through stack slots, so that
// promoting those afterwards joins the copies' values.
func demote(l *ir.Loop) (slots []*ir.Value) {
	f := l.Header.Func
	for _, b := range l.Blocks {
		for _, v := range slices.Collect(b.Instrs()) {
			var slot *ir.Value
			for _, u := range slices.Clone(v.Uses()) {
				at := usedOutside(l, u)
				if at == nil {
					if u.User.Op == ir.OpDebug && !l.Contains(u.User.Block) {
						u.User.SetArg(int(u.Index), f.Module.Undef(v.Type))
					}
					continue
				}
				if slot == nil {
					slot = ir.Before(f.Entry().First()).Alloca(v.Type, 1)
					slots = append(slots, slot)
					ir.After(v).Store(v, slot, 1)
				}
				u.User.SetArg(int(u.Index), ir.Before(at).Load(v.Type, slot, 1))
			}
		}
	}
	return slots
}

// unrollLoop keeps the loop's own blocks as the first trip, and chains copies after them.
func unrollLoop(l *ir.Loop, t *trip) {
	f, latch := l.Header.Func, l.Latches[0]
	declared := map[*ir.Node]bool{}
	for _, b := range l.Blocks {
		for v := range b.Instrs() {
			if startsScope(v) {
				declared[v.Scope()] = true
			}
		}
	}
	latch.Last().Meta.Set("llvm.loop", nil)
	fresh := func(scope *ir.Node) bool { return declared[scope] }
	first := newCloner(f, fresh)
	for _, b := range l.Blocks {
		first.blocks[b] = b
	}
	trips := []*cloner{first}
	for range t.count {
		c, previous := newCloner(f, fresh), trips[len(trips)-1]
		for phi := range l.Header.Phis() {
			c.values[phi] = previous.value(phi.Incoming(latch))
		}
		c.clone(l.Blocks)
		addExits(l, c)
		trips = append(trips, c)
	}
	for l.Header.First().Op == ir.OpPhi && l.Header.First().Incoming(latch) != nil {
		l.Header.RemoveEdge(latch)
	}
	for i, c := range trips {
		next := f.NewBlock("")
		if i < t.count {
			ir.AtEnd(next).Br(trips[i+1].blocks[l.Header])
		} else {
			ir.AtEnd(next).New(ir.OpUnreachable, ir.Void)
		}
		back := c.blocks[latch].Last()
		for j, target := range back.Targets {
			if target == c.blocks[l.Header] {
				back.Targets[j] = next
			}
		}
	}
	for i, c := range trips {
		if i < t.count {
			takeEdge(c.value(t.exit), t.stay)
		} else {
			takeEdge(c.value(t.exit), 1-t.stay)
		}
	}
	for _, b := range l.Blocks { // what follows an exit may still list the old scopes
		for v := range b.Instrs() {
			first.rescope(v)
		}
	}
}

// addExits gives the phis after a loop their values from one more copy of it.
func addExits(l *ir.Loop, c *cloner) {
	for _, b := range l.Blocks {
		for _, exit := range b.Succs() {
			if l.Contains(exit) {
				continue
			}
			for phi := range exit.Phis() {
				phi.AddIncoming(c.value(phi.Incoming(b)), c.blocks[b])
			}
		}
	}
}
