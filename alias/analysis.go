package alias

import "fullrestrict/ir"

// An Analysis answers questions about one function. It stays right while
// accesses are removed or reordered within a block, and no longer.
type Analysis struct {
	Func *ir.Func
	CFG  *ir.CFG
	// IgnoreEscapes makes the analysis unsound, to show that tests notice.
	IgnoreEscapes bool

	m             *ir.Module
	calls         *Calls
	effects       []*Effects  // by ID
	writers       []*ir.Value // the instructions that may write, in order
	pointerWrites []*ir.Value // see pointerWriters

	// Three ways to tell that two values are equal: see numbering.
	pure, folded, alike *numbering

	restricts  []*ir.Value // the restrict intrinsics, in order
	objects    []*Object
	objectOf   map[*ir.Value]*Object // by intrinsic
	declared   map[*ir.Node][]*Object
	undeclared map[*ir.Node][]*Object
	held       map[*ir.Node][]*cell // the cells that each unknown scope reads
	cells      map[cellKey]*cell
	reads      map[*ir.Value]bool // the loads that read a restrict pointer

	paths    map[*ir.Value][]path
	captures map[*ir.Value][]*ir.Value
	roots    map[*ir.Value][]*ir.Value
	profiles map[profileKey]*Profile
	shared   map[string]*Profile
	holders  map[*ir.Value]holder
	rootIDs  map[*ir.Value]int
}

// New analyses a loaded function that passes [ir.Func.Verify].
func New(f *ir.Func) *Analysis { return NewCalls().Analyze(f) }

// Analyze is like [New], and shares with other analyses what is known of callees.
func (c *Calls) Analyze(f *ir.Func) *Analysis {
	a := &Analysis{
		Func: f, CFG: ir.NewCFG(f), m: f.Module, calls: c,
		effects: make([]*Effects, f.NumValues()), objectOf: map[*ir.Value]*Object{}, declared: map[*ir.Node][]*Object{},
		undeclared: map[*ir.Node][]*Object{}, held: map[*ir.Node][]*cell{}, cells: map[cellKey]*cell{}, reads: map[*ir.Value]bool{},
		paths: map[*ir.Value][]path{}, captures: map[*ir.Value][]*ir.Value{}, roots: map[*ir.Value][]*ir.Value{},
		profiles: map[profileKey]*Profile{}, shared: map[string]*Profile{}, holders: map[*ir.Value]holder{}, rootIDs: map[*ir.Value]int{},
	}
	a.CFG.Rank(f.Entry().First())
	for _, b := range a.CFG.Order {
		for v := range b.Instrs() {
			if v.IsRestrict() {
				a.restricts = append(a.restricts, v)
			} else if a.Effects(v).Writes() || v.IsLifetime() {
				a.writers = append(a.writers, v)
			}
		}
	}
	a.number()
	a.findObjects()
	return a
}

// Effects returns what an instruction does to memory.
func (a *Analysis) Effects(v *ir.Value) *Effects {
	if v.Op.IsPure() || v.IsConst() {
		return none
	}
	e := a.effects[v.ID]
	if e == nil {
		e = a.calls.Effects(v)
		a.effects[v.ID] = e
	}
	return e
}

// A Point is a place between instructions.
type Point struct {
	Block *ir.Block
	// After is the instruction just before the point, or nil at the start of the block.
	After *ir.Value
}

// After returns the point from which a value can be used.
func (a *Analysis) After(v *ir.Value) Point {
	switch {
	case v.Block == nil:
		return Point{Block: a.Func.Entry()}
	case v.Op == ir.OpPhi:
		return Point{Block: v.Block}
	case v.Op.IsTerminator():
		return Point{Block: v.Targets[0]}
	}
	return Point{v.Block, v}
}

// Precedes reports whether every path to an instruction passes a point.
func (a *Analysis) Precedes(p Point, v *ir.Value) bool {
	if p.After != nil {
		return a.CFG.Precedes(p.After, v)
	}
	return a.CFG.Dominates(p.Block, v.Block)
}

// later returns the one of two points that the other dominates.
func (a *Analysis) later(p, q Point) Point {
	if p.Block != q.Block {
		if a.CFG.Index(p.Block) > a.CFG.Index(q.Block) {
			return p
		}
		return q
	}
	if q.After == nil || p.After != nil && a.CFG.Rank(p.After) > a.CFG.Rank(q.After) {
		return p
	}
	return q
}

// maxSearch bounds the blocks that one search for a path visits.
const maxSearch = 128

// mayReach reports whether a path leads from one instruction to another
// without passing start, a point that precedes the first. In doubt it says yes.
func (a *Analysis) mayReach(from, to *ir.Value, start Point) bool {
	g := a.CFG
	if from.Block == to.Block && g.Rank(from) < g.Rank(to) {
		return true
	}
	if !a.Precedes(start, to) {
		return !a.Precedes(start, from)
	}
	seen := map[*ir.Block]bool{start.Block: true}
	for work := []*ir.Block{from.Block}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, succ := range b.Succs() {
			if seen[succ] || g.Index(succ) > g.Index(to.Block) && !g.ShareCycle(succ, to.Block) {
				continue
			}
			if succ == to.Block || len(seen) > maxSearch {
				return true
			}
			seen[succ], work = true, append(work, succ)
		}
	}
	return false
}
