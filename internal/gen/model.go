package gen

import (
	"fmt"
	"slices"
)

// Past these limits a run is given up, to keep generated programs quick.
const (
	maxAccesses = 1500
	maxSteps    = 4000
)

// An array is a run of cells of the model's memory.
type array struct {
	start, end int
	dead       bool
}

// A pointer is an address with everything that the rules ask about it.
type pointer struct {
	array     *array // nil until it is assigned
	cell      int
	origins   *origin // the promises that it is based on
	via       *slot   // the slot that it was last read from, if no detour followed
	named     bool    // it was made from the name of an array
	travelled bool    // it has been through a call or through memory that others can see
	blurred   bool    // it has been an integer, so a checker may not know its origins
}

// An origin is one entry of an immutable list.
type origin struct {
	*promise
	next *origin
}

func (o *origin) has(p *promise) bool {
	for ; o != nil; o = o.next {
		if o.promise == p {
			return true
		}
	}
	return false
}

// A slot is an object that holds a pointer.
type slot struct {
	value     pointer
	promises  []*promise // those in force; none for a plain pointer
	assigned  []int      // the length of the log at each assignment
	readers   []*call
	visible   bool // other functions can reach it
	outermost bool // it is a global or on the heap
}

// A promise is what C says of one restrict object for one execution of a block.
type promise struct {
	slot       *slot // nil for a pointer to holders; see holders.go
	variable   *Var  // its declaration; nil if it is a global or is reached through a pointer
	block      int   // counts executions of blocks, so an outer block has a lower one
	start, end int   // the block's part of the log
	touches    int   // where it starts in the log of slots
}

// An access is a read or a write of some bytes of one cell.
type access struct {
	pointer
	bytes  uint8 // a mask
	write  bool
	direct bool  // the expression is the slot or the array's name, indexed
	call   *call // that made it
}

// A binding is what a variable stands for.
type binding struct {
	variable *Var
	number   int64
	slots    []slot
	origins  *origin // of a pointer to holders or to a slot
	array    *array
}

// A machine runs programs on inputs. It can be used again, to save allocation.
type machine struct {
	*Program
	memory   []uint64
	log      []access
	touches  []touch
	promises []*promise
	tallies  [2]tally

	globals, locals []binding
	open            []*promise // of the blocks being executed
	block           execution
	call            *call
	blocks, steps   int
	sum             uint32

	// misassigned is set when a restrict pointer gets a value that is based on
	// one from the same block or an inner one, which C forbids.
	misassigned bool
}

// A call is an execution of a function.
type call struct {
	start, end int // its part of the log
	lambda     bool
}

// An execution is one of a block.
type execution struct{ number, start, touches int }

// undefined is the panic that ends a run with undefined behaviour other than a
// broken promise, or one that is too long.
type undefined struct{}

func require(ok bool) {
	if !ok {
		panic(undefined{})
	}
}

// initialMemory is what the arena and table start as. runner.c does the same.
var initialMemory = func() (cells [arenaCells + arrayCells]uint64) {
	for i := range cells {
		cells[i] = uint64(i+1) * 0x9e3779b97f4a7c15 >> 7
	}
	return cells
}()

func (m *machine) mask() uint64 { return 1<<(8*m.Width) - 1 }

// run runs p and returns its result, or false if its behaviour is undefined.
func (m *machine) run(p *Program, in Input) (result uint32, defined bool) {
	defer func() {
		if r := recover(); r != nil && r != (undefined{}) {
			panic(r)
		}
	}()
	*m = machine{
		Program: p, memory: append(m.memory[:0], initialMemory[:]...), tallies: m.tallies,
		log: m.log[:0], touches: m.touches[:0], promises: m.promises[:0], locals: m.locals[:0],
	}
	arena, named := &array{end: arenaCells}, &array{start: arenaCells, end: len(m.memory)}
	input := func(i int) pointer {
		if cell := in.Pointers[i]; cell >= arenaCells {
			return pointer{array: named, cell: cell}
		}
		return pointer{array: arena, cell: in.Pointers[i]}
	}

	// Globals and the heap last for the whole run, which stands in for main.
	outer := make([]slot, 3, 3+heapHolders*p.Fields)
	for i := range outer {
		outer[i].value = input(3 + i)
	}
	for holder := range heapHolders {
		for field := range p.Fields {
			outer = append(outer, slot{value: input(6 + 3*holder + field)})
		}
	}
	heap := outer[3:]
	m.promiseAll(outer[:2], nil, 2)
	m.promiseAll(heap, nil, p.Fields)
	for i := range outer {
		outer[i].visible, outer[i].outermost = true, true
	}
	m.globals = []binding{
		{variable: global0, slots: outer[0:1]}, {variable: global1, slots: outer[1:2]},
		{variable: stash, slots: outer[2:3]}, {variable: table, array: named},
	}

	var args []argument
	for i := range 3 {
		args = append(args, argument{values: []pointer{input(i)}})
	}
	for _, row := range in.Rows {
		args = append(args, argument{slots: heap[row*p.Fields:]})
	}
	for _, n := range in.Ints {
		args = append(args, argument{number: int64(n)})
	}
	result = m.invoke(0, args)
	m.close(0)
	return result, true
}

// output returns what runner.c prints after a run with this result.
func (m *machine) output(result uint32) string {
	var hash uint64
	for _, cell := range m.memory[:len(initialMemory)] {
		hash = (hash ^ cell&m.mask()) * 1099511628211
		hash ^= hash >> 32
	}
	return fmt.Sprintf("%08x %016x", result, hash)
}

func share(slots []slot) {
	for i := range slots {
		slots[i].visible = true
	}
}

// promiseAll starts promises, for the current block, on the first two of every
// stride slots.
func (m *machine) promiseAll(slots []slot, declaration *Var, stride int) {
	for i := range slots {
		if i%stride < 2 {
			p := &promise{slot: &slots[i], variable: declaration, block: m.block.number, start: m.block.start}
			slots[i].promises = append(slots[i].promises, p)
			m.promises, m.open = append(m.promises, p), append(m.open, p)
		}
	}
}

// close ends the open promises from the given one on.
func (m *machine) close(from int) {
	for _, p := range m.open[from:] {
		if p.end = len(m.log); p.slot == nil {
			m.checkHolders(p)
			continue
		}
		p.slot.promises = p.slot.promises[:len(p.slot.promises)-1]
	}
	m.open = m.open[:from]
}

// An argument is the value for a new variable: a number, pointers for its own
// slots, or the slots that it refers to.
type argument struct {
	number  int64
	values  []pointer
	slots   []slot
	origins *origin
}

func (m *machine) argument(v *Var, values []*Node) (arg argument) {
	switch {
	case v.Kind == kInt:
		arg.number = int64(int32(m.integer(values[0]).n))
	case v.Kind == kSlotRef:
		arg.slots, arg.origins = m.slot(values[0]), m.originsOf(values[0])
	case v.Kind == kHolderRef:
		arg.slots, arg.origins = m.holder(values[0])[:m.Fields], m.originsOf(values[0])
	case v.Kind == kRows:
		arg.slots, arg.origins = m.holder(values[0])[:2*m.Fields], m.originsOf(values[0])
	case v.Kind == kHolder && len(values) == 1:
		arg.values = m.readHolder(values[0])
	default:
		for _, value := range values {
			arg.values = append(arg.values, m.pointer(value))
		}
	}
	return arg
}

func (m *machine) declare(v *Var, arg argument) {
	b := binding{variable: v, number: arg.number, slots: arg.slots, origins: arg.origins}
	switch v.Kind {
	case kCells:
		b.array = &array{start: len(m.memory), end: len(m.memory) + arrayCells}
		m.memory = append(m.memory, make([]uint64, arrayCells)...)
	case kHolderRef, kRows, kSlotRef:
		// In C, a pointer to restrict objects makes them promise for its own block too.
		share(b.slots)
		m.promiseAll(b.slots, nil, m.Fields)
		if v.Unique {
			b.origins = &origin{m.promiseOnHolders(), b.origins}
		}
	case kPointer, kRestrict, kArray, kHolder:
		b.slots = make([]slot, max(len(arg.values), 1))
		if v.Kind != kPointer {
			m.promiseAll(b.slots, v, m.Fields)
		}
		for i, value := range arg.values {
			m.assign(&b.slots[i], value)
		}
	}
	m.locals = append(m.locals, b)
}

func (m *machine) lookup(v *Var) *binding {
	bindings := m.locals
	if v.Global {
		bindings = m.globals
	}
	i := len(bindings) - 1
	for bindings[i].variable != v {
		i--
	}
	return &bindings[i]
}

func (m *machine) assign(s *slot, value pointer) {
	for _, mine := range s.promises {
		for o := value.origins; o != nil; o = o.next {
			if slices.Contains(o.slot.promises, o.promise) && o.slot != s && o.block >= mine.block {
				m.misassigned = true
			}
		}
	}
	s.value, s.assigned = value, append(s.assigned, len(m.log))
}
