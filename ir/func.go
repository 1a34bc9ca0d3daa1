package ir

import (
	"iter"
	"slices"
)

// A Func is a function, defined or only declared.
type Func struct {
	*Global
	Module *Module
	// Params holds the parameters. The attributes of each are its Text.
	Params []*Value
	// Attrs holds what follows the parameters, as written, up to the personality.
	Attrs string
	// Personality is the personality routine, or nil.
	Personality *Value
	// Blocks is empty until [Func.Load]. The first block is the entry.
	Blocks []*Block

	body      int // offset of the { in the text; 0 for a declaration or a new function
	numValues int32
	numBlocks int32
}

// A Block is a basic block.
type Block struct {
	// ID numbers the blocks of a function densely, for side tables.
	ID   int32
	Pos  Pos
	Name string // empty for a numbered block
	Func *Func
	// AddressTaken is set if a blockaddress names the block, which must then stay.
	AddressTaken bool

	first, last *Value
	label       string // the name or number that the module's text knows it by
}

// Defined reports whether f has a body, loaded or not.
func (f *Func) Defined() bool { return f.body != 0 || len(f.Blocks) > 0 }

// Loaded reports whether f's body has been parsed.
func (f *Func) Loaded() bool { return len(f.Blocks) > 0 }

// Source returns the text that f was read from.
func (f *Func) Source() string { return f.Module.src[f.start:f.end] }

// Result returns the type that f returns.
func (f *Func) Result() *Type { return f.Elem.Elem }

// Entry returns the first block of a loaded function.
func (f *Func) Entry() *Block { return f.Blocks[0] }

// NumValues returns a bound on the ID of every value that f has had.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks returns a bound on the ID of every block that f has had.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// Instrs yields the instructions of f in the order of the text. See [Block.Instrs].
func (f *Func) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range f.Blocks {
			for v := range b.Instrs() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// NewBlock appends an empty block to f.
func (f *Func) NewBlock(name string) *Block {
	b := f.newBlock(name)
	f.Blocks = append(f.Blocks, b)
	return b
}

func (f *Func) newBlock(name string) *Block {
	f.numBlocks++
	return &Block{ID: f.numBlocks - 1, Name: name, Func: f}
}

// NewValue returns an instruction of f that is in no block yet.
func (f *Func) NewValue(op Op, t *Type, args ...*Value) *Value {
	v := &Value{Op: op, Type: t}
	f.adopt(v)
	v.SetArgs(args...)
	return v
}

func (f *Func) adopt(v *Value) {
	v.local, v.ID = true, f.numValues
	f.numValues++
}

// Copy returns an instruction of f that is like v but has no operands, and is in no block yet.
func (f *Func) Copy(v *Value) *Value {
	c := *v
	c.Args, c.slots, c.uses, c.Block, c.prev, c.next = nil, nil, nil, nil, nil, nil
	c.Targets, c.Meta = slices.Clone(v.Targets), slices.Clone(v.Meta)
	f.adopt(&c)
	return &c
}

// RemoveBlocks deletes the blocks for which dead is true, with their
// instructions, and drops their edges from the phis of the blocks that stay.
func (f *Func) RemoveBlocks(dead func(*Block) bool) {
	var removed []*Block
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool {
		if !dead(b) {
			return false
		}
		removed = append(removed, b)
		return true
	})
	for _, b := range removed {
		for _, succ := range b.Succs() {
			succ.RemoveEdge(b)
		}
		for v := range b.Instrs() {
			v.Remove()
		}
	}
}

// First returns the first instruction of b, or nil.
func (b *Block) First() *Value { return b.first }

// Last returns the last instruction of b, which in a whole block is its terminator.
func (b *Block) Last() *Value { return b.last }

// Start returns the first instruction of b that others may be put before: the
// one after its phis and its exception pad. A catchswitch leaves none.
func (b *Block) Start() *Value {
	v := b.first
	for v != nil && (v.Op == OpPhi || v.Op.IsPad()) {
		v = v.next
	}
	return v
}

// Succs returns the successors of b, one for each edge.
func (b *Block) Succs() []*Block {
	if b.last == nil || !b.last.Op.IsTerminator() {
		return nil
	}
	return b.last.Targets
}

// Instrs yields the instructions of b. The loop's body may remove or move the
// instruction that it was given, and add others, which may not be yielded.
func (b *Block) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil; {
			next := v.next
			if !yield(v) {
				return
			}
			if next != nil && next.Block == nil { // the body removed that one too
				next = v.next
			}
			v = next
		}
	}
}

// Phis yields the phis of b.
func (b *Block) Phis() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := range b.Instrs() {
			if v.Op != OpPhi || !yield(v) {
				return
			}
		}
	}
}

// RemoveEdge drops one edge from pred from each phi of b.
func (b *Block) RemoveEdge(pred *Block) {
	for phi := range b.Phis() {
		if i := slices.Index(phi.Targets, pred); i >= 0 {
			phi.RemoveIncoming(i)
		}
	}
}

// RenamePred makes the phis of b take from now what they took from old.
func (b *Block) RenamePred(old, now *Block) {
	for phi := range b.Phis() {
		for i, from := range phi.Targets {
			if from == old {
				phi.Targets[i] = now
			}
		}
	}
}

// Append moves v to the end of b.
func (b *Block) Append(v *Value) {
	v.Detach()
	b.insert(v, b.last, nil)
}

// MoveBefore puts v just before another instruction.
func (v *Value) MoveBefore(at *Value) {
	v.Detach()
	at.Block.insert(v, at.prev, at)
}

func (b *Block) insert(v, prev, next *Value) {
	v.Block, v.prev, v.next = b, prev, next
	if prev != nil {
		prev.next = v
	} else {
		b.first = v
	}
	if next != nil {
		next.prev = v
	} else {
		b.last = v
	}
}

// Detach takes v out of its block, if it is in one, and leaves its operands and uses alone.
func (v *Value) Detach() {
	b := v.Block
	if b == nil {
		return
	}
	if v.prev != nil {
		v.prev.next = v.next
	} else {
		b.first = v.next
	}
	if v.next != nil {
		v.next.prev = v.prev
	} else {
		b.last = v.prev
	}
	v.Block, v.prev, v.next = nil, nil, nil
}

// SplitBefore moves v and all that follows it to a new block, which it returns.
// The old block is left without a terminator.
func (v *Value) SplitBefore() *Block {
	old := v.Block
	tail := old.Func.NewBlock("")
	for v != nil {
		next := v.next
		tail.Append(v)
		v = next
	}
	for _, succ := range tail.Succs() {
		succ.RenamePred(old, tail)
	}
	return tail
}
