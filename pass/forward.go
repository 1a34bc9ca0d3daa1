package pass

// Forward puts facts to work itself, where a scope repeats and metadata would
// say too much. It never looks across a back edge, so any two accesses that it
// compares are in one execution of every scope that covers both.
//
//	store 1, %p                 store 1, %p
//	store 2, %q           =>    store 2, %q
//	%v = load %p                (%v is 1)
//
// It forwards stores and loads to later loads, and a copy through a second one.
// It removes a store that is overwritten. And it moves the stores to
// neighbouring addresses together, past the loads between them, which is what
// LLVM needs to make vectors of straight-line code.
//
// It stops at whatever is volatile or may synchronise, and after a bounded look.

import (
	"slices"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// Bounds on one search.
const (
	maxLook       = 600 // instructions
	maxLookBlocks = 32
)

type forwarder struct {
	*unit
	*scopes
	// dead holds the accesses to remove once the analysis is done with.
	dead map[*ir.Value]bool
	// sources holds, for each dead load, the access that has its value. Until the analysis is done
	// with, the load keeps its uses: a pointer must not show one origin here and another there.
	sources map[*ir.Value]*ir.Value
	between []*ir.Value // reused by each search
}

func forward(u *unit, f *ir.Func) {
	if u.Check {
		return
	}
	for range 4 * maxRounds { // a pointer that is no longer loaded twice shows more addresses to be equal
		fw := &forwarder{unit: u, scopes: u.scopesOf(f), dead: map[*ir.Value]bool{}, sources: map[*ir.Value]*ir.Value{}}
		accesses := slices.DeleteFunc(slices.Clone(fw.accesses), func(v *ir.Value) bool {
			return u.selective && !slices.ContainsFunc(fw.a.Profile(v).InForce, fw.repeats)
		})
		if len(accesses) == 0 {
			return
		}
		u.changed(f)
		for _, v := range accesses {
			if v.Op == ir.OpLoad {
				fw.load(v)
			}
		}
		for _, v := range accesses {
			if v.Op == ir.OpStore {
				fw.store(v)
			}
		}
		// A copy that changes leaves the analysis out of date at once.
		if len(fw.dead) == 0 && !slices.ContainsFunc(accesses, fw.copy) {
			fw.group(accesses)
			return
		}
		for _, v := range accesses {
			if source := fw.sources[v]; source != nil {
				v.ReplaceUses(valueOf(source))
			}
		}
		for _, v := range accesses {
			if fw.dead[v] {
				v.Remove()
			}
		}
		if u.selective {
			simplify(f)
		}
	}
}

// A crossing collects the restrict facts that let an access pass others.
type crossing struct{ facts []Fact }

// passes reports whether x may change places with an instruction.
func (fw *forwarder) passes(c *crossing, x alias.Access, v *ir.Value) bool {
	if v.IsLifetime() {
		return fw.a.ObjectsDiffer(v.Marked(), x.Addr)
	}
	e := fw.a.Effects(v)
	if e.Clobbers || v.IsVolatile() || x.Write && (e.Opaque || v.Op.IsCall() && !v.IsIntrinsic()) {
		return false
	}
	for _, y := range e.Accesses {
		if !x.Write && !y.Write || fw.dead[v] {
			continue
		}
		answer := fw.a.Apart(x, y)
		if answer.Result != alias.NoAlias {
			return false
		}
		if answer.Reason == alias.ByRestrict {
			c.facts = append(c.facts, Fact{X: x.Instr, Y: v, Objects: answer.Objects, Use: Directly, Known: !slices.ContainsFunc(answer.Objects, fw.repeats)})
		}
	}
	return true
}

// commit asks for the use of a crossing's facts.
func (fw *forwarder) commit(c *crossing) bool {
	return !slices.ContainsFunc(c.facts, func(fact Fact) bool { return !fw.allow(fact) })
}

// needed reports whether a change is one that LLVM could not make from metadata.
func (fw *forwarder) needed(c *crossing) bool {
	unguarded := func(o *alias.Object) bool { return fw.repeats(o) && !fw.guardable(o) }
	return !fw.selective || slices.ContainsFunc(c.facts, func(fact Fact) bool { return slices.ContainsFunc(fact.Objects, unguarded) })
}

// passesAll reports whether x may change places with each of some instructions.
func (fw *forwarder) passesAll(c *crossing, x alias.Access, between []*ir.Value) bool {
	return !slices.ContainsFunc(between, func(v *ir.Value) bool { return !fw.passes(c, x, v) })
}

// search returns the nearest access that matches and that every path to v
// passes, and what else may run in between. It crosses no back edge.
func (fw *forwarder) search(v *ir.Value, matches func(*ir.Value) bool) (found *ir.Value, between []*ir.Value) {
	g, between := fw.a.CFG, fw.between[:0]
	defer func() { fw.between = between }()
	crosses := func(at *ir.Value) bool {
		between = append(between, at)
		return len(between) <= maxLook && !fw.a.Effects(at).Clobbers
	}
	for b, at := v.Block, v.Prev(); ; b, at = g.Idom(b), g.Idom(b).Last() {
		for ; at != nil; at = at.Prev() {
			if matches(at) && !fw.dead[at] {
				return at, between
			}
			if !crosses(at) {
				return nil, between
			}
		}
		sides, acyclic := blocksAbove(g, b)
		for _, side := range sides {
			for at := range side.Instrs() {
				acyclic = acyclic && crosses(at)
			}
		}
		if !acyclic || g.Idom(b) == nil {
			return nil, between
		}
	}
}

// blocksAbove returns the blocks between b and its immediate dominator, unless they are many or a back edge leads among them.
func blocksAbove(g *ir.CFG, b *ir.Block) (blocks []*ir.Block, ok bool) {
	blocks = []*ir.Block{b}
	for i := 0; i < len(blocks); i++ {
		for _, pred := range g.Preds(blocks[i]) {
			if g.Index(pred) >= g.Index(blocks[i]) || len(blocks) > maxLookBlocks {
				return nil, false
			}
			if pred != g.Idom(b) && g.Reachable(pred) && !slices.Contains(blocks, pred) {
				blocks = append(blocks, pred)
			}
		}
	}
	return blocks[1:], true
}

func (fw *forwarder) access(v *ir.Value) alias.Access { return fw.a.Effects(v).Accesses[0] }

func (fw *forwarder) sameAddress(x, y *ir.Value) bool {
	distance, known := fw.a.Distance(x, y)
	return known && distance == 0
}

// load replaces a load with the value that was last stored to, or loaded from, its address.
func (fw *forwarder) load(v *ir.Value) {
	var c crossing
	source, between := fw.search(v, func(at *ir.Value) bool {
		return at.IsSimple() && at.AccessType() == v.Type && fw.sameAddress(at.Addr(), v.Addr())
	})
	if source == nil || !fw.passesAll(&c, fw.access(v), between) || !fw.commit(&c) {
		return
	}
	if fw.dead[v], fw.sources[v] = true, source; source.Op == ir.OpLoad {
		fw.merge(source, v)
	}
}

// valueOf returns the value that a load reads or a store writes.
func valueOf(access *ir.Value) *ir.Value {
	if access.Op == ir.OpStore {
		return access.Args[0]
	}
	return access
}

// merge leaves an access only the metadata that also holds for another, whose work it takes over.
func (fw *forwarder) merge(into, other *ir.Value) {
	inForce := into.Meta.Get(ir.MetaNoAlias)
	stock := into.Meta.Get(ir.MetaAliasScope) != nil || other.Meta.Get(ir.MetaAliasScope) != nil || len(fw.a.Objects()) == 0
	alias.MergeScopes(fw.m, into, other)
	if !stock && into.Op == ir.OpLoad { // the scopes in force belong to the place, and the first load keeps its place
		into.Meta.Set(ir.MetaNoAlias, inForce)
	}
	for _, kind := range []string{"range", "nonnull", "align", "nofpclass", "tbaa", "tbaa.struct"} {
		if into.Meta.Get(kind) != other.Meta.Get(kind) {
			into.Meta.Set(kind, nil)
		}
	}
}

// copy makes a memcpy read from where an earlier one filled its source.
func (fw *forwarder) copy(v *ir.Value) (changed bool) {
	if v.Intrinsic() != ir.MemCpy {
		return false
	}
	to, from := fw.a.Effects(v).Accesses[0], fw.a.Effects(v).Accesses[1]
	var c crossing
	first, between := fw.search(v, func(at *ir.Value) bool {
		return at.Intrinsic() == ir.MemCpy && !at.IsVolatile() && fw.sameAddress(at.Args[0], from.Addr) && at.Args[1].Type == from.Addr.Type &&
			(at.Args[2] == v.Args[2] || from.Size >= 0 && from.Size <= fw.access(at).Size)
	})
	if first == nil || fw.sameAddress(first.Args[1], from.Addr) {
		return false
	}
	origin := fw.a.Effects(first).Accesses[1]
	if !fw.passesAll(&c, from, between) || !fw.passesAll(&c, origin, between) {
		return false
	}
	overlap := fw.a.Apart(origin, to)
	if overlap.Reason == alias.ByRestrict {
		c.facts = append(c.facts, Fact{X: first, Y: v, Objects: overlap.Objects, Use: Directly})
	}
	if overlap.Result != alias.NoAlias || !fw.needed(&c) || !fw.commit(&c) {
		return false
	}
	call := *v.Call
	call.ArgAttrs = slices.Clone(call.ArgAttrs)
	call.ArgAttrs[1], v.Call = first.Call.ArgAttrs[1], &call
	v.SetArg(1, origin.Addr)
	fw.merge(v, first)
	return true
}

// store removes a store that a later one in its block overwrites before anything can read it.
func (fw *forwarder) store(v *ir.Value) {
	var c crossing
	x := fw.access(v)
	fw.between = fw.between[:0]
	for at, budget := v.Next(), maxLook; at != nil && budget > 0 && x.Size > 0; at, budget = at.Next(), budget-1 {
		if at.Op != ir.OpStore || !at.IsSimple() {
			fw.between = append(fw.between, at)
		} else if fw.access(at).Size >= x.Size && fw.sameAddress(at.Addr(), x.Addr) {
			if fw.passesAll(&c, x, fw.between) && fw.needed(&c) && fw.commit(&c) {
				fw.dead[v] = true
			}
			return
		}
	}
}
