package gen

import (
	"reflect"
	"testing"
)

// The entry point's parameters, and two locals, for programs written out below.
var (
	a, b = &Var{Name: "a", Kind: kPointer}, &Var{Name: "b", Kind: kPointer}
	heap = &Var{Name: "h", Kind: kRows}
	p, q = &Var{Name: "p", Kind: kRestrict}, &Var{Name: "q", Kind: kRestrict}
	i    = &Var{Name: "i", Kind: kInt}
)

func entry(statements ...*Node) *Program {
	params := []*Var{a, b, {Kind: kPointer}, heap, {Kind: kRows}, {Kind: kInt}, {Kind: kInt}, {Kind: kInt}}
	return &Program{Width: 4, Fields: 2, Funcs: []Func{{Params: params, Body: block(statements...)}}}
}

func block(statements ...*Node) *Node { return node(opBlock, statements...) }
func from(v *Var) *Node               { return node(opRead, naming(opSlot, v)) }
func let(v *Var, value *Node) *Node   { return naming(opDeclare, v, value) }
func at(pointer *Node) *Node          { return node(opElement, pointer, constant(0)) }
func set(pointer *Node) *Node         { return node(opStore, at(pointer), constant(1)) }
func get(pointer *Node) *Node         { return node(opGather, at(pointer)) }
func field(n int) *Node               { return numbered(opField, n, naming(opRow, heap, constant(0))) }
func member(n int) *Node              { return node(opRead, field(n)) }

func setByte(pointer *Node, n int) *Node {
	return node(opStore, numbered(opByte, n, pointer, constant(0)), constant(1))
}

// In these, every pointer of the input points to one cell.
func TestVerdicts(t *testing.T) {
	alternate := node(opIf, binary(naming(opInt, i), '&', constant(1)), block(get(from(b))), block(set(from(p))))
	unique := &Var{Name: "r", Kind: kHolderRef, Unique: true}
	through := node(opRead, numbered(opField, 0, naming(opHolder, unique)))
	for name, c := range map[string]struct {
		program *Program
		verdict Verdict
		danger  Danger // that it must have, at least
	}{
		"readers share":       {entry(let(p, from(a)), get(from(p)), get(from(b))), Valid, 0},
		"write and read":      {entry(let(p, from(a)), set(from(p)), get(from(b))), Invalid, 0},
		"read and write":      {entry(let(p, from(a)), get(from(p)), set(from(b))), Invalid, 0},
		"unused pointer":      {entry(let(p, from(a)), set(from(a)), set(from(b))), Valid, 0},
		"after the block":     {entry(block(let(p, from(a)), set(from(p))), get(from(b))), Valid, Shares},
		"before declaration":  {entry(set(from(b)), let(p, from(a)), set(from(p))), Tolerated, Shares},
		"different bytes":     {entry(let(p, from(a)), setByte(from(p), 0), setByte(from(b), 1)), Valid, 0},
		"one byte of a word":  {entry(let(p, from(a)), get(from(p)), setByte(from(b), 3)), Invalid, 0},
		"child":               {entry(let(p, from(a)), set(from(p)), block(let(q, from(p)), set(from(q))), get(from(p))), Valid, Shares},
		"parent within child": {entry(let(p, from(a)), block(let(q, from(p)), set(from(q)), get(from(p)))), Invalid, 0},
		"copy in same block":  {entry(let(p, from(a)), let(q, from(p)), set(from(q))), Doubtful, 0},
		"escaped copy":        {entry(let(p, from(a)), node(opAssign, naming(opSlot, stash), from(p)), set(from(p)), set(from(stash))), Valid, Escapes},
		"through an integer":  {entry(let(p, from(a)), set(from(p)), set(numbered(opDetour, byInteger, from(b)))), Doubtful, 0},
		"alternate":           {entry(naming(opFor, i, constant(4), block(let(p, from(a)), alternate))), Valid, Repeats},
		"two members":         {entry(set(member(0)), get(member(1))), Invalid, 0},
		"member and argument": {entry(set(member(0)), get(from(a))), Tolerated, Shares},
		"member assigned":     {entry(set(member(0)), node(opAssign, field(1), from(a)), get(member(1))), Tolerated, Shares},
		"two globals":         {entry(set(from(global0)), get(from(global1))), Invalid, 0},
		"through one holder":  {entry(naming(opDeclare, unique, naming(opRow, heap, constant(0))), set(through), get(through)), Valid, 0},
		"around its holder":   {entry(naming(opDeclare, unique, naming(opRow, heap, constant(0))), set(through), get(member(0))), Doubtful, 0},
		"out of bounds":       {entry(get(node(opOffset, from(a), constant(arenaCells)))), Doubtful, 0},
		"never assigned":      {entry(naming(opDeclare, p), get(from(p))), Doubtful, 0},
	} {
		var g Generator
		if got := g.Judge(c.program, Input{}); got.Verdict != c.verdict || got.Danger&c.danger != c.danger {
			t.Errorf("%s: got %v with danger %b, want %v with %b", name, got.Verdict, got.Danger, c.verdict, c.danger)
		}
	}
}

func TestSeedsRepeat(t *testing.T) {
	if !reflect.DeepEqual(Subjects(7, 10, false)[5], Subjects(12, 1, false)[0]) {
		t.Error("one seed gave two subjects")
	}
}

func TestEveryConstructIsGenerated(t *testing.T) {
	ops, kinds, verdicts := map[Op]bool{}, map[Kind]bool{}, map[Verdict]bool{}
	var walk func(*Node)
	walk = func(n *Node) {
		ops[n.Op] = true
		if n.Var != nil {
			kinds[n.Var.Kind] = true
		}
		for _, kid := range n.Kids {
			walk(kid)
		}
	}
	for _, s := range Subjects(0, 2*BatchSize, false) {
		for _, f := range s.Funcs {
			walk(f.Body)
		}
		for _, c := range s.Cases {
			verdicts[c.Verdict] = true
		}
	}
	if len(ops) != int(opRow)+1 || len(kinds) != int(kCells)+1 || len(verdicts) != 3 || verdicts[Doubtful] {
		t.Errorf("got only the ops %v, the kinds %v and the verdicts %v", ops, kinds, verdicts)
	}
}
