package sanitize

import (
	"slices"

	"fullrestrict/ir"
)

// A region is a loop nest in which no promise begins or ends, and no pointer is
// stored. Whether two of its accesses conflict does not depend on their order,
// so they are checked together: an even pattern once, when its loop ends, and
// any other access from a log of its addresses.
type region struct {
	fn      *function
	top     *ir.Loop
	loops   *ir.Loops
	entries map[*ir.Loop]*ir.Block // the one block that enters each loop
	exits   map[*ir.Loop][]edge
	stores  []*ir.Value // and library calls that write
	shapes  map[shapeKey]shape
	terms   map[shapeKey]int

	patterns map[*ir.Loop][]pattern // by the loop after which they are checked
	logged   []access
	counters map[*ir.Block]*ir.Value
}

// An edge leaves a loop.
type edge struct{ from, to *ir.Block }

// A pattern is an access with the loops, innermost first, that it steps through.
type pattern struct {
	access
	nest []*ir.Loop
	span *span // set if it is checked inline
}

const (
	// maxPatternChecks bounds the code after one loop: its patterns times its exits.
	maxPatternChecks = 256
	maxLogs          = 128
)

// splitEdges puts a new block on the edges from some blocks to one, and returns it.
func splitEdges(from []*ir.Block, to *ir.Block) *ir.Block {
	middle := to.Func.NewBlock("")
	ir.Builder{Block: middle, Loc: from[0].Last().Loc()}.Br(to)
	for phi := range to.Phis() {
		var moved []int
		for i, pred := range phi.Targets {
			if slices.Contains(from, pred) {
				moved = append(moved, i)
			}
		}
		value := phi.Args[moved[0]]
		if slices.ContainsFunc(moved, func(i int) bool { return phi.Args[i] != value }) {
			value = middle.NewPhi(phi.Type)
			for _, i := range moved {
				value.AddIncoming(phi.Args[i], phi.Targets[i])
			}
		}
		for _, i := range slices.Backward(moved) {
			phi.RemoveIncoming(i)
		}
		phi.AddIncoming(value, middle)
	}
	for _, pred := range from {
		for i, target := range pred.Succs() {
			if target == to {
				pred.Last().Targets[i] = middle
			}
		}
	}
	return middle
}

func branches(b *ir.Block) bool { return b.Last().Op == ir.OpBr || b.Last().Op == ir.OpSwitch }

// simplifyEdges gives each call that ends a block a successor of its own, and each loop one way in.
func (fn *function) simplifyEdges() {
	cfg := ir.NewCFG(fn.Func)
	fn.RemoveBlocks(func(b *ir.Block) bool { return !cfg.Reachable(b) && !b.AddressTaken })
	for _, b := range cfg.Order {
		if v := b.Last(); v.Op == ir.OpInvoke || v.Op == ir.OpCallBr && v.Type != ir.Void {
			splitEdges([]*ir.Block{b}, v.Targets[0])
		}
	}
	cfg = ir.NewCFG(fn.Func)
	for _, loop := range cfg.Loops().All {
		outside := slices.DeleteFunc(slices.Clone(cfg.Preds(loop.Header)), loop.Contains)
		simple := len(outside) == 1 && len(outside[0].Succs()) == 1
		if !simple && !slices.ContainsFunc(outside, func(b *ir.Block) bool { return !branches(b) }) {
			splitEdges(outside, loop.Header)
		}
	}
	fn.cfg = ir.NewCFG(fn.Func)
}

// findRegions returns the largest loop nests that are regions.
func (fn *function) findRegions() (regions []*region) {
	fn.regions = map[*ir.Block]*region{}
	loops := fn.cfg.Loops()
	for _, loop := range slices.Backward(loops.All) {
		if fn.regions[loop.Header] != nil {
			continue
		}
		if r := fn.newRegion(loop, loops); r != nil {
			regions = append(regions, r)
			for _, b := range loop.Blocks {
				fn.regions[b] = r
			}
		}
	}
	return regions
}

func (fn *function) newRegion(top *ir.Loop, loops *ir.Loops) *region {
	r := &region{
		fn: fn, top: top, loops: loops, entries: map[*ir.Loop]*ir.Block{}, exits: map[*ir.Loop][]edge{},
		shapes: map[shapeKey]shape{}, terms: map[shapeKey]int{}, patterns: map[*ir.Loop][]pattern{}, counters: map[*ir.Block]*ir.Value{},
	}
	for _, b := range top.Blocks {
		if !branches(b) {
			return nil
		}
		for v := range b.Instrs() {
			if !r.admit(v) {
				return nil
			}
		}
		loop := loops.Of(b)
		for _, succ := range b.Succs() {
			if fn.irreducible(b, succ) {
				return nil
			}
			for left := loop; left != top.Parent && !left.Contains(succ); left = left.Parent {
				if e := (edge{b, succ}); !slices.Contains(r.exits[left], e) {
					r.exits[left] = append(r.exits[left], e)
				}
			}
		}
		if b == loop.Header {
			outside := slices.DeleteFunc(slices.Clone(fn.cfg.Preds(b)), loop.Contains)
			if len(outside) != 1 || len(outside[0].Succs()) != 1 || !branches(outside[0]) {
				return nil
			}
			r.entries[loop] = outside[0]
		}
	}
	if len(r.exits[top]) == 0 {
		return nil
	}
	return r
}

// irreducible reports whether an edge closes a cycle that has no header.
func (fn *function) irreducible(from, to *ir.Block) bool {
	return fn.cfg.Index(to) <= fn.cfg.Index(from) && !fn.cfg.Dominates(to, from)
}

// admit reports whether a region may hold v.
func (r *region) admit(v *ir.Value) bool {
	fn := r.fn
	if m := fn.marks[v]; m != nil {
		return m.kind == reads
	}
	if v.Op == ir.OpStore {
		r.stores = append(r.stores, v)
		return v.IsSimple() && !v.Args[0].Type.HoldsPointer()
	}
	if lib := fn.libraryCall(v); lib != nil {
		if lib.writes() {
			r.stores = append(r.stores, v)
		}
		return !fn.movesPointers(v, lib) && !lib.frees && !lib.deletes && lib.allocates == nil
	}
	switch {
	case v.IsLifetime():
		return !fn.watched(fn.root(v.Marked()))
	case v.IsIntrinsic():
		return v.Intrinsic() != ir.ScopeDecl && !isIntrinsic(v, "llvm.va_", "llvm.stack")
	case v.Op.IsCall():
		return fn.isArithmetic(v)
	}
	return v.Op != ir.OpAlloca && (v.AddrIndex() < 0 || v.IsSimple())
}

// isArithmetic reports whether a call takes and returns only numbers, and
// leaves the program's memory alone. Of the mathematical library's functions, that leaves errno out of account.
func (p *program) isArithmetic(call *ir.Value) bool {
	f := call.CalledFunc()
	if f == nil || f.Defined() || call.Type.HoldsPointer() || slices.ContainsFunc(call.CallArgs(), func(v *ir.Value) bool { return v.Type.HoldsPointer() }) {
		return false
	}
	attrs := p.m.CallAttrs(call)
	return attrs.Has("readnone") || attrs.Get("memory") == "none" || mathFunction.MatchString(f.Name)
}

// postpone takes over the check of an access, and reports whether it did.
func (r *region) postpone(a access) bool {
	if nest := r.nestOf(a); len(nest) > 0 {
		if last := nest[len(nest)-1]; (len(r.patterns[last])+1)*len(r.exits[last]) <= maxPatternChecks {
			r.patterns[last] = append(r.patterns[last], pattern{a, nest, nil})
			return true
		}
	}
	if len(r.logged) < maxLogs && r.invariant(r.fn.root(a.address), r.top) {
		r.logged = append(r.logged, a)
		return true
	}
	return false
}

// redundant drops from the accesses of one block those that another one covers:
// a later access to an address that does no more, and a read that a write on its line follows.
func (r *region) redundant(list []access) []access {
	numbers, known := map[*ir.Value]*ir.Value{}, map[expression]*ir.Value{}
	var number func(v *ir.Value) *ir.Value
	number = func(v *ir.Value) *ir.Value {
		if !inside(v, r.top) || !v.Op.IsPure() && !r.invariant(v, r.top) {
			return v
		}
		if numbers[v] == nil {
			args := make([]*ir.Value, len(v.Args))
			for i, arg := range v.Args {
				args[i] = number(arg)
			}
			numbers[v] = v
			if key, ok := r.fn.expressionOf(v, args); ok && known[key] != nil {
				numbers[v] = known[key]
			} else if ok {
				known[key] = v
			}
		}
		return numbers[v]
	}
	type bytes struct {
		address, facts *ir.Value
		size           int64
		flags          int
	}
	var kept []access
	last := map[bytes]int{}
	for _, a := range list {
		key := bytes{number(a.address), a.site.table, a.site.size, a.site.flags &^ siteWrite}
		i, seen := last[key]
		switch {
		case seen && a.site.flags&^kept[i].site.flags == 0:
		case seen && a.site.line == kept[i].site.line:
			kept[i] = a
		default:
			last[key], kept = len(kept), append(kept, a)
		}
	}
	return kept
}

// counter returns a slot that counts the runs of a block since its loop was entered.
func (r *region) counter(block *ir.Block) *ir.Value {
	fn := r.fn
	if r.counters[block] == nil {
		slot := fn.newSlot()
		r.counters[block] = slot
		ir.Before(r.entries[r.loops.Of(block)].Last()).Store(fn.int(0), slot, 8)
		b := ir.Before(block.Last())
		b.Store(b.New(ir.OpAdd, ir.I64, b.Load(ir.I64, slot, 8), fn.int(1)), slot, 8)
	}
	return r.counters[block]
}

// instrument adds the logs and the counters, and returns the work for each exit, which may change the flow graph.
func (r *region) instrument(work map[edge][]func(*ir.Block) *ir.Block) (order []edge) {
	add := func(loop *ir.Loop, f func(*ir.Block) *ir.Block) {
		for _, e := range r.exits[loop] {
			if work[e] == nil {
				order = append(order, e)
			}
			work[e] = append(work[e], f)
		}
	}
	if logs := r.openLogs(); logs != nil {
		add(r.top, func(b *ir.Block) *ir.Block {
			r.fn.closeLogs(ir.Before(b.Last()), logs, len(r.logged))
			return b
		})
	}
	for _, loop := range r.loops.All {
		// Patterns that share a block and a nest share their counts.
		for rest := r.patterns[loop]; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].at.Block == rest[0].at.Block {
				n++
			}
			group := rest[:n]
			counters := []*ir.Value{r.counter(group[0].at.Block)}
			for _, inner := range group[0].nest[:len(group[0].nest)-1] {
				counters = append(counters, r.counter(r.entries[inner]))
			}
			add(loop, func(b *ir.Block) *ir.Block { return r.checkPatterns(b, group, counters) })
			rest = rest[n:]
		}
	}
	return order
}

func (r *region) openLogs() *ir.Value {
	if len(r.logged) == 0 {
		return nil
	}
	fn, entry := r.fn, r.entries[r.top].Last()
	sites := make([]*ir.Value, len(r.logged))
	for i, a := range r.logged {
		sites[i] = fn.site(a.site)
	}
	logs, fuel := fn.call(ir.Before(entry), rtOpen, fn.record(sites...), fn.int(int64(len(sites)))), fn.newSlot()
	ir.Before(entry).Store(fn.int(logLength), fuel, 8)
	ticks := map[*ir.Loop]bool{}
	for i, a := range r.logged {
		if origin := fn.origin(a.address); inside(origin, r.top) {
			fn.setLogOrigin(ir.Before(a.at), logs, i, origin)
		} else {
			fn.setLogOrigin(ir.Before(entry), logs, i, origin)
		}
		fn.appendLog(ir.Before(a.at), logs, i, a.address)
		if loop := r.loops.Of(a.at.Block); !ticks[loop] {
			ticks[loop] = true
			fn.tickLogs(ir.Before(loop.Header.Start()), logs, len(r.logged), fuel)
		}
	}
	return logs
}

// checkPatterns adds the checks of some patterns to the end of a block, and returns the block that then ends as it did.
func (r *region) checkPatterns(block *ir.Block, group []pattern, counters []*ir.Value) *ir.Block {
	fn, nest := r.fn, group[0].nest
	rest, checks := block.Last().SplitBefore(), fn.NewBlock("")
	b := ir.Builder{Block: block, Loc: group[0].at.Loc()}
	ran := fn.m.Int(ir.I1, 1)
	if group[0].span == nil {
		ran = b.ICmp("ne", fn.get(b, hotPromises), fn.int(0))
	}
	var counts []*ir.Value
	for _, counter := range counters {
		counts = append(counts, b.Load(ir.I64, counter, 8))
		ran = b.New(ir.OpAnd, ir.I1, ran, b.ICmp("ne", counts[len(counts)-1], fn.int(0)))
	}
	b.CondBr(ran, checks, rest)
	b.Block = checks
	b.Before = b.Br(rest)
	first := &evaluation{r: r, b: b, nest: nest[len(nest)-1], values: map[*ir.Value]*ir.Value{}, known: map[expression]*ir.Value{}}
	var stepped []*evaluation
	for _, loop := range nest {
		stepped = append(stepped, first.step(loop))
	}
	for _, p := range group {
		address := first.of(p.address)
		base := fn.i64(b, address)
		if p.span != nil {
			r.checkSweep(b, p.span, base, counts[0])
			continue
		}
		args := []*ir.Value{fn.site(p.site), fn.origin(address), base}
		for d := range dimensions {
			if d < len(nest) {
				args = append(args, b.New(ir.OpSub, ir.I64, fn.i64(b, stepped[d].of(p.address)), base), counts[d])
			} else {
				args = append(args, fn.int(0), fn.int(1))
			}
		}
		fn.call(b, rtPattern, args...).Meta.Set("dbg", p.at.Loc())
	}
	return rest
}

// finishRegions adds the checks that the regions have postponed.
func (fn *function) finishRegions(regions []*region) {
	work := map[edge][]func(*ir.Block) *ir.Block{}
	var order []edge
	for _, r := range regions {
		order = append(order, r.instrument(work)...)
	}
	for _, e := range order {
		b := splitEdges([]*ir.Block{e.from}, e.to)
		for _, add := range work[e] {
			b = add(b)
		}
	}
}
