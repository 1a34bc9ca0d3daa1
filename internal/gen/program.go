// Package gen makes random C and C++ programs that use restrict, and knows
// what each must do.
//
// A [Program] is a small syntax tree. Whether it keeps its promises depends on
// its [Input], which says where its pointers point, so each program is run on
// many inputs by a model (model.go) that logs every access with its origins.
// The rules (rules.go) are then read straight off that log. [Generator.New] keeps the
// inputs that share the most memory while breaking no rule, and one that breaks
// a rule. The model shares no code with the compiler.
package gen

import "slices"

// A Program is a few functions over memory of one element type.
type Program struct {
	Width    int // of an element, in bytes
	CXX      bool
	Layout   Layout
	Fields   int  // of a holder: two restrict pointers, then perhaps a plain one
	Volatile bool // the global stash is volatile
	FarFrom  int  // the functions from this one on can go in a second file
	Funcs    []Func
}

// A Layout is a way to spell the holder struct.
type Layout int

const (
	members Layout = iota
	nested
	memberArray
	views // C++
	bases // C++
)

// A Func returns its sum. Funcs[0] is the entry point. A function calls only
// itself and later ones.
type Func struct {
	Params  []*Var
	Linkage string // "static", "static NOINLINE", ...
	Body    *Node
}

// A Kind is a variable's type. T is the element type and H the holder.
type Kind int

const (
	kInt       Kind = iota // int
	kPointer               // T *
	kRestrict              // T *restrict
	kArray                 // T *restrict [2]
	kHolder                // H
	kHolderRef             // H *
	kRows                  // H *, to at least two
	kSlotRef               // T *restrict *
	kCells                 // T [arrayCells]
)

// A Var is a declaration.
type Var struct {
	Name    string
	Kind    Kind
	Global  bool
	Unique  bool // a kHolderRef or kRows that is itself restrict
	Typedef bool // a kRestrict that gets its qualifier from a typedef
	View    bool // a kRestrict that is the member of a C++ view
}

// Every program has these globals.
var (
	global0 = &Var{Name: "g0", Kind: kRestrict, Global: true}
	global1 = &Var{Name: "g1", Kind: kRestrict, Global: true}
	stash   = &Var{Name: "stash", Kind: kPointer, Global: true}
	table   = &Var{Name: "table", Kind: kCells, Global: true}
)

// An Op says what a node is. The comments give its C form, in which a, b and c
// are the node's children, v its variable and N its number.
type Op int

const (
	// Statements.
	opBlock   Op = iota // { a b ... }, in spelling N
	opDeclare           // v = a, or v = {a, b, ...}, or v alone
	opAssign            // slot a = pointer b
	opCopy              // holder a = holder b
	opStore             // element a = b
	opUpdate            // element a += b
	opGather            // sum += a, or if N: sum = sum * 31 + a
	opMove              // memmove(a, b, N elements)
	opFill              // memset(a, b, N elements)
	opIf                // if (a) b else c
	opFor               // for (int v = 0; v < a; v++) b, or if N the same with goto
	opBreak
	opContinue
	opReturn
	opCall         // sum += Funcs[N](a, b, ...)
	opCallIndirect // the same through a function pointer

	// Integers. The elements are also lvalues.
	opConst   // N
	opInt     // v
	opSum     // sum
	opElement // a[b]
	opByte    // ((unsigned char *)(a + b))[N]
	opBinary  // a N b, where N is one of + - * & ^ < and = for ==
	opSame    // pointer a == pointer b

	// Pointers to elements.
	opRead   // slot a
	opCells  // v
	opOffset // a + b
	opSelect // a ? b : c, of pointers or of holders
	opDetour // a, by way of detour N

	// Slots, which hold pointers.
	opSlot  // v, or *v for a kSlotRef
	opIndex // v[a & 1]
	opField // field N of holder a

	// Holders.
	opHolder // v, or *v for a kHolderRef
	opRow    // v[a & 1]
)

// Spellings of a block that is a statement.
const (
	braces    = iota
	bypassed  // a goto that is never taken enters it, so clang gives it no lifetime markers; C
	lambda    // it is the body of a lambda, called at once; C++
	unwinding // it ends by throwing an exception; C++
)

// Detours are ways for a pointer to arrive unchanged.
const (
	byOpaqueCall = iota
	byInlineCall
	byInteger
	byMemcpy
	detours
)

// A Node is a statement or an expression. Nodes are never changed once built.
// Expressions have no side effects, and only integer expressions that are not
// part of a pointer or an argument read elements, so the order in which C
// evaluates operands never matters.
type Node struct {
	Op   Op
	Var  *Var
	N    int
	Kids []*Node
}

func node(op Op, kids ...*Node) *Node { return &Node{Op: op, Kids: kids} }

func numbered(op Op, n int, kids ...*Node) *Node { return &Node{Op: op, N: n, Kids: kids} }

func naming(op Op, v *Var, kids ...*Node) *Node { return &Node{Op: op, Var: v, Kids: kids} }

func constant(n int) *Node { return numbered(opConst, n) }

func binary(a *Node, operator int, b *Node) *Node { return numbered(opBinary, operator, a, b) }

// jumps reports whether n has a break, a continue or a return in it.
func (n *Node) jumps() bool {
	return n.Op == opBreak || n.Op == opContinue || n.Op == opReturn || slices.ContainsFunc(n.Kids, (*Node).jumps)
}

func (n *Node) size() int {
	size := 1
	for _, kid := range n.Kids {
		size += kid.size()
	}
	return size
}

func (p *Program) size() int {
	size := 0
	for _, f := range p.Funcs {
		size += f.Body.size()
	}
	return size
}

// The memory that a program starts with, and what an input chooses.
// runner.c has the same numbers.
const (
	arenaCells  = 1200
	arrayCells  = 96 // in table, and in a local array
	heapHolders = 3
	inputCount  = 3 + 3 + 3*heapHolders
)

// An Input is what the entry point is called with.
type Input struct {
	// Pointers holds the three pointer arguments, then g0, g1 and stash, then
	// three fields for each holder on the heap. Each is an index into the arena
	// followed by table.
	Pointers [inputCount]int
	Rows     [2]int // the heap holders that the two kRows arguments start at
	Ints     [3]int
}
