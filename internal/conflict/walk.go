package conflict

// A walk runs a function from one block, as far as it is sure of the way. It
// follows a branch whose condition it knows. It steps over any other to where
// the ways meet again, or else ends. So all that a walk sees happens if its first
// block is reached, and a promise that starts and is broken on one walk is
// broken whenever it is made.
//
// Two things keep that from being idle. Each arm of a branch in the function's
// own text starts a walk. And a loop in its own text is taken to run once, since
// a loop that cannot run without breaking a promise is a fault at any count.
// Neither holds for inlined code, which a caller may rightly keep from running.

import (
	"slices"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// Bounds on one walk.
const (
	maxVisits  = 32  // of one block; after that its branch counts as unknown
	maxRegion  = 256 // blocks that are stepped over at once
	maxHistory = 128 // accesses to one object that are compared at any alignment
	maxRivals  = 8   // of those, the latest that are looked at for another pointer
)

// maxOvertime bounds the instructions that the walks of one function run past
// maxVisits. They do so only while two pointers are at work on one object.
const maxOvertime = 200_000

// A touch is an access that a walk has made.
type touch struct {
	alias.Access
	from, to int64
	time     int
}

// A walker holds what the walks of one function share.
type walker struct {
	a        *alias.Analysis
	loops    *ir.Loops
	starts   map[alias.Point][]*alias.Object
	pending  []*ir.Block
	reached  map[*ir.Block]bool
	findings []finding
	overtime int
}

type walk struct {
	*walker
	values
	time    int
	visits  map[*ir.Block]int
	entered map[*ir.Block]int     // when each block last ran
	started map[*alias.Object]int // when each promise was last made
	history map[int][]touch       // by the term of the address
	// latest holds, for each address, the last access that each instruction made there.
	latest map[value][]touch
	// contested is when an object was last seen to be written, and reached in two ways.
	contested int
	// called is when an unknown function last ran. It may be what ends a loop in time.
	called int
}

func walkFunc(a *alias.Analysis) []finding {
	w := &walker{a: a, loops: a.CFG.Loops(), starts: map[alias.Point][]*alias.Object{}, reached: map[*ir.Block]bool{}, pending: []*ir.Block{a.Func.Entry()}}
	for _, o := range a.Objects() {
		w.starts[o.Start] = append(w.starts[o.Start], o)
	}
	for i := 0; i < len(w.pending); i++ {
		one := &walk{
			walker: w, values: values{a.Func.Module.Layout, map[formula]int{}, map[*ir.Value]value{}},
			visits: map[*ir.Block]int{}, entered: map[*ir.Block]int{}, started: map[*alias.Object]int{}, history: map[int][]touch{}, latest: map[value][]touch{},
		}
		var from *ir.Block
		for b := w.pending[i]; b != nil && (!w.reached[b] || one.visits[b] > 0) && one.visits[b] <= 2*maxVisits; {
			one.run(b, from)
			b, from = one.next(b)
		}
	}
	return w.findings
}

// run runs a block that is entered from another, or from an unknown one if that is nil.
func (w *walk) run(b, from *ir.Block) {
	w.reached[b] = true
	start := w.time
	if w.visits[b] == maxVisits && w.overtime < maxOvertime && w.contested > w.entered[b] && w.called <= w.entered[b] {
		defer func() { w.overtime += w.time - start }()
	} else {
		w.visits[b]++
	}
	w.entered[b] = start
	w.time++
	incoming := map[*ir.Value]value{}
	for phi := range b.Phis() {
		if incoming[phi] = w.term(formula{source: phi, time: w.time}); from != nil {
			incoming[phi] = w.of(phi.Incoming(from), 0)
		}
	}
	w.start(alias.Point{Block: b})
	for v := range b.Instrs() {
		w.time++
		if v.Op == ir.OpPhi {
			w.known[v] = incoming[v]
		} else if !v.IsDebug() {
			w.access(v)
			w.known[v] = w.compute(v, 0, w.time)
		}
		w.start(alias.Point{Block: b, After: v})
	}
}

func (w *walk) start(at alias.Point) {
	for _, o := range w.starts[at] {
		w.started[o] = w.time
	}
}

// next returns the block that surely follows b, or nil, and with it b if that is directly.
func (w *walk) next(b *ir.Block) (next, from *ir.Block) {
	v := b.Last()
	own := v.Loc().Ref("inlinedAt") == nil
	switch {
	case v.Op == ir.OpInvoke:
		w.pending = append(w.pending, v.Targets[1])
		return v.Targets[0], b
	case len(v.Targets) == 1:
		return v.Targets[0], b
	case (v.Op == ir.OpBr || v.Op == ir.OpSwitch) && w.of(v.Args[0], 0).term == 0 && w.visits[b] <= maxVisits:
		n := w.of(v.Args[0], 0).offset
		if v.Op == ir.OpBr {
			return v.Targets[1+n], b
		}
		return v.Targets[1+slices.IndexFunc(v.Args[1:], func(c *ir.Value) bool { return c.Op == ir.OpInt && c.Int == n })], b
	}
	if loop := w.loops.Of(b); own && w.visits[b] == 1 && loop != nil && loop.Header == b && len(v.Targets) == 2 {
		if inside := slices.IndexFunc(v.Targets, loop.Contains); !loop.Contains(v.Targets[1-inside]) {
			w.pending = append(w.pending, v.Targets[1-inside])
			return v.Targets[inside], b
		}
	}
	for _, join := range w.a.CFG.Children(b) {
		if again, sure := w.leadsTo(b, join); sure {
			if again { // its values and its promises are those of an unknown iteration
				w.run(b, nil)
			}
			next = join
			break
		}
	}
	if own || next == nil {
		w.pending = append(w.pending, w.ownBelow(b)...)
	}
	return next, nil
}

// ownBelow returns the first blocks after a branch that start in the function's own text.
func (w *walk) ownBelow(b *ir.Block) (blocks []*ir.Block) {
	if b.Last().Loc().Ref("inlinedAt") == nil {
		return b.Succs()
	}
	for _, child := range w.a.CFG.Children(b) {
		own := slices.ContainsFunc(slices.Collect(child.Instrs()), func(v *ir.Value) bool { return v.Loc() != nil && v.Loc().Ref("inlinedAt") == nil })
		if own && child.First().Op == ir.OpPhi || own && child.First().Loc().Ref("inlinedAt") == nil {
			blocks = append(blocks, child)
		} else {
			blocks = append(blocks, w.ownBelow(child)...)
		}
	}
	return blocks
}

// leadsTo reports whether every way out of b comes to join, short of ending the program, and whether one passes b again first.
func (w *walk) leadsTo(b, join *ir.Block) (again, sure bool) {
	region := []*ir.Block{b}
	for i := 0; i < len(region); i++ {
		succs := region[i].Succs()
		if last := region[i].Last(); last.Op == ir.OpInvoke {
			succs = succs[:1]
		} else if len(succs) == 0 || len(region) > maxRegion {
			return false, false
		}
		for _, succ := range succs {
			if !w.a.CFG.Dominates(b, succ) {
				return false, false
			}
			if again, sure = again || succ == b, sure || succ == join; succ != join && !slices.Contains(region, succ) {
				region = append(region, succ)
			}
		}
	}
	return again, sure
}

// access compares an instruction's accesses with the earlier ones.
func (w *walk) access(v *ir.Value) {
	if copies(v) {
		w.copy(v)
	}
	if v.Op.IsCall() && w.a.Effects(v).Opaque {
		w.called = w.time
	}
	if !v.IsSimple() && !v.IsMemIntrinsic() || w.a.Profile(v) == nil {
		return
	}
	for _, x := range w.a.Effects(v).Accesses {
		if v.IsMemIntrinsic() {
			if length := w.of(v.Args[2], 0); length.term == 0 {
				x.Size = length.offset
			}
		}
		addr := w.of(x.Addr, 0)
		if x.Size <= 0 || addr.term == 0 {
			continue
		}
		now, history := touch{x, addr.offset, addr.offset + x.Size, w.time}, w.history[addr.term]
		conflicts := func(old touch) bool {
			return (old.Write || now.Write) && old.from < now.to && now.from < old.to && old.time < now.time && w.compare(old, now)
		}
		rivals := func(old touch) bool { return (old.Write || now.Write) && w.a.Profile(old.Instr) != w.a.Profile(v) }
		found := slices.ContainsFunc(history, conflicts) || slices.ContainsFunc(w.latest[addr], conflicts)
		if !found && slices.ContainsFunc(history[max(len(history)-maxRivals, 0):], rivals) {
			w.contested = w.time
		}
		w.history[addr.term] = append(history[max(len(history)-maxHistory, 0):], now)
		w.latest[addr] = append(slices.DeleteFunc(w.latest[addr], func(old touch) bool { return old.Instr == v && old.Write == now.Write }), now)
	}
}

// compare records a finding if restrict forbids two accesses to overlap.
func (w *walk) compare(old, now touch) bool {
	made := func(o *alias.Object) bool { return w.started[o] > 0 && w.started[o] < old.time }
	x, y := w.a.Profile(old.Instr), w.a.Profile(now.Instr)
	answer := w.a.Separate(x, y, made)
	broken := answer.Result == alias.NoAlias
	if answer.Reason == alias.Source { // the optimiser holds back here, but the promise is broken all the same
		o := answer.Objects[0]
		broken = o.Decl != nil && made(o) && slices.Contains(x.Based, o) != slices.Contains(y.Based, o)
	}
	if broken {
		w.findings = append(w.findings, finding{old.Access, now.Access, answer.Objects[0]})
	}
	return broken
}
