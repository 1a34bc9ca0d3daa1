package alias

import (
	"slices"
	"sort"

	"fullrestrict/ir"
)

// MaxCells bounds, for one function, the restrict pointers in memory
// and the pointers that lead to them. Each costs a look at every write; those past it give no facts.
const MaxCells = 256

// A cell is a place in memory whose changes are followed. Its version at an
// instruction is the last point before it at which the content may have
// changed: after a write, or where paths with different versions meet.
type cell struct {
	writes  map[*ir.Block][]*ir.Value // in order
	entry   []Point                   // the version at the start of each block, by ID
	objects map[generation]*Object
}

type cellKey struct {
	base, addr         *ir.Value
	offset, size       int64
	tag                *ir.Node
	restrict, declared bool
}

type generation struct {
	scope   *ir.Node
	version Point
}

// cell returns the cell that an access reads, or nil if there are too many.
// If it is a restrict pointer's, stores that promise to avoid it do not count.
func (a *Analysis) cell(read Access, restrict bool) *cell {
	n := a.pure
	if restrict {
		n = a.folded
	}
	key := cellKey{addr: n.of(read.Addr).value, restrict: restrict}
	if f := n.form(read.Addr); len(f.terms) == 0 {
		key = cellKey{base: f.base, offset: f.offset, restrict: restrict}
	}
	if key.size = read.Size; !restrict {
		key.tag = read.Instr.Meta.Get("tbaa")
	}
	return a.follow(key, func(w *ir.Value) bool { return a.mayChange(n, w, read, restrict) })
}

// variableCell returns the cell of a declared pointer that is still in memory.
// A new value that is based on the old one, as in p++, is no change.
func (a *Analysis) variableCell(read Access) *cell {
	storage := Base(read.Addr)
	key := cellKey{base: storage, declared: true}
	if f := a.pure.form(read.Addr); len(f.terms) == 0 {
		key.offset, key.size = f.offset, read.Size
	} else {
		read.Addr, read.Size = storage, UnknownSize
	}
	inStorage := func(addr *ir.Value) bool { return addr != nil && Base(addr) == storage }
	return a.follow(key, func(w *ir.Value) bool {
		switch {
		case w.Op.IsCall() && !slices.ContainsFunc(w.CallArgs(), inStorage):
			return false
		case w.Op == ir.OpStore && w.AccessType().HoldsPointer():
			if old := Base(w.Args[0]); old.Op == ir.OpLoad && a.Same(old.Addr(), w.Addr()) {
				return false
			}
		case !w.Op.IsCall() && !inStorage(w.Addr()):
			return false
		}
		return a.mayChange(a.pure, w, read, false)
	})
}

// follow returns the cell that the given writes change, or nil if there are too many cells.
func (a *Analysis) follow(key cellKey, changes func(w *ir.Value) bool) *cell {
	c, known := a.cells[key]
	if known || len(a.cells) >= MaxCells {
		return c
	}
	c = &cell{writes: map[*ir.Block][]*ir.Value{}, entry: make([]Point, a.Func.NumBlocks()), objects: map[generation]*Object{}}
	var changed []*ir.Block
	for _, w := range a.writers {
		if !changes(w) {
			continue
		}
		if c.writes[w.Block] == nil {
			changed = append(changed, w.Block)
		}
		c.writes[w.Block] = append(c.writes[w.Block], w)
		for _, b := range w.Targets { // there is no point after a terminator
			c.entry[b.ID], changed = Point{Block: b}, append(changed, b)
		}
	}
	for _, b := range append(a.CFG.Joins(changed), a.Func.Entry()) {
		c.entry[b.ID] = Point{Block: b}
	}
	for _, b := range a.CFG.Order {
		if idom := a.CFG.Idom(b); c.entry[b.ID].Block == nil {
			c.entry[b.ID] = c.entry[idom.ID]
			if writes := c.writes[idom]; len(writes) > 0 {
				c.entry[b.ID] = Point{idom, writes[len(writes)-1]}
			}
		}
	}
	a.cells[key] = c
	return c
}

// version returns the version of a cell just before an instruction.
func (a *Analysis) version(c *cell, at *ir.Value) Point {
	if c == nil {
		return Point{}
	}
	writes := c.writes[at.Block]
	if n := sort.Search(len(writes), func(i int) bool { return a.CFG.Rank(writes[i]) >= a.CFG.Rank(at) }); n > 0 {
		return Point{at.Block, writes[n-1]}
	}
	return c.entry[at.Block.ID]
}

// mayChange reports whether an instruction may write what an access reads, or end its lifetime.
func (a *Analysis) mayChange(n *numbering, w *ir.Value, read Access, restrict bool) bool {
	if w.IsLifetime() {
		return !a.ObjectsDiffer(w.Marked(), read.Addr)
	}
	e := a.Effects(w)
	return e.Clobbers || slices.ContainsFunc(e.Accesses, func(x Access) bool {
		return x.Write && x.Addr != nil && a.unaided(n, x, read) != NoAlias && !(restrict && a.promisesToAvoid(x, read))
	})
}

// promisesToAvoid reports whether a store goes through a pointer in an unknown
// scope, and a restrict pointer is a named variable or has the same holder.
func (a *Analysis) promisesToAvoid(store, pointer Access) bool {
	seen := []lane{{store.provenance(), anyLane}}
	for i := 0; i < len(seen); i++ {
		if v := seen[i].value; v.IsRestrict() && v.Decl() == nil && (a.isNamed(pointer, v) || a.inHolder(v, pointer, true)) {
			continue
		}
		next := origins(seen[i], true)
		if next == nil && !a.ObjectsDiffer(seen[i].value, pointer.Addr) || len(seen) > maxSteps/4 {
			return false
		}
		for _, l := range next {
			if !slices.Contains(seen, l) {
				seen = append(seen, l)
			}
		}
	}
	return true
}

// isNamed reports whether an access is to a named variable that does not hold the given restrict pointer.
func (a *Analysis) isNamed(x Access, restrict *ir.Value) bool {
	found := a.rootsOf(x.Addr)
	return len(found) == 1 && a.namesOther(found[0], restrict)
}

func (a *Analysis) namesOther(root, restrict *ir.Value) bool {
	return (isVariable(root) || a.isStackSlot(root)) && !slices.Contains(a.rootsOf(restrict.PAddr()), root)
}
