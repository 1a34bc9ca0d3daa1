package ir

import (
	"slices"
	"strconv"
	"strings"
)

// A Value is an instruction, a parameter or a constant. [Op] says which fields
// each kind uses. A constant expression has the Op of the like instruction.
//
// Read Args freely, but change it only through [Value.SetArg], [Value.AddArg]
// and [Value.SetArgs], which keep the use lists right. Constants are shared
// and never change; equal ones of one module are the same pointer.
type Value struct {
	Op    Op
	local bool
	// ID numbers the parameters and instructions of a function densely, for side tables.
	ID      int32
	Pos     Pos
	Type    *Type
	Name    string // without the %; empty for a numbered value
	Args    []*Value
	Targets []*Block // the successors of a terminator, or where each operand of a phi comes from
	Flags   string   // the keywords after the opcode, as written
	Text    string
	Elem    *Type
	Align   int64 // 0 if none was written
	Int     int64
	Call    *Call
	Node    *Node
	Global  *Global
	Meta    Attachments
	Block   *Block // nil unless the value is an instruction in a block

	prev, next *Value
	uses       []Use
	slots      []int32 // for each of Args, the index of this use in that value's uses
}

// A Use is one operand of one instruction.
type Use struct {
	User  *Value
	Index int32
}

// A Call holds the syntax of a call other than its operands. Copies of an
// instruction share it, so replace it rather than change it.
type Call struct {
	Prefix   string   // fast-math flags, calling convention and result attributes
	Sig      *Type    // the callee's type, if it was written out
	ArgAttrs []string // for each argument; see [MetadataOperand]
	Attrs    string   // function attributes
	Bundles  []Bundle
}

// MetadataOperand stands in [Call.ArgAttrs] for a value that is passed as metadata.
const MetadataOperand = "metadata"

// A Bundle is an operand bundle of a call.
type Bundle struct {
	Tag      string // with its quotes
	Operands int
}

// IsConst reports whether v is the same in every function.
func (v *Value) IsConst() bool { return !v.local }

// Prev returns the instruction before v in its block, or nil.
func (v *Value) Prev() *Value { return v.prev }

// Next returns the instruction after v in its block, or nil.
func (v *Value) Next() *Value { return v.next }

// Uses returns the operands that are v, debug records included. Constants
// have none. The slice is valid until one of those operands changes.
func (v *Value) Uses() []Use { return v.uses }

// Unused reports whether nothing but debug records uses v.
func (v *Value) Unused() bool {
	return !slices.ContainsFunc(v.uses, func(u Use) bool { return !u.User.IsDebug() })
}

// IsDebug reports whether v only describes the program to a debugger.
func (v *Value) IsDebug() bool { return v.Op == OpDebug || v.Op == OpArgList }

func (v *Value) link(i int) {
	if arg := v.Args[i]; arg.local {
		v.slots[i] = int32(len(arg.uses))
		arg.uses = append(arg.uses, Use{v, int32(i)})
	}
}

func (v *Value) unlink(i int) {
	arg := v.Args[i]
	if !arg.local {
		return
	}
	last := len(arg.uses) - 1
	moved := arg.uses[last]
	arg.uses[v.slots[i]] = moved
	moved.User.slots[moved.Index] = v.slots[i]
	arg.uses = arg.uses[:last]
}

// SetArg replaces operand i.
func (v *Value) SetArg(i int, arg *Value) {
	v.unlink(i)
	v.Args[i] = arg
	v.link(i)
}

// AddArg appends an operand.
func (v *Value) AddArg(arg *Value) {
	v.Args, v.slots = append(v.Args, arg), append(v.slots, 0)
	v.link(len(v.Args) - 1)
}

// SetArgs replaces all operands.
func (v *Value) SetArgs(args ...*Value) {
	args = slices.Clone(args)
	for i := range v.Args {
		v.unlink(i)
	}
	v.Args, v.slots = args, make([]int32, len(args))
	for i := range args {
		v.link(i)
	}
}

// ReplaceUses makes every use of v a use of with.
func (v *Value) ReplaceUses(with *Value) {
	for v != with && len(v.uses) > 0 {
		u := v.uses[len(v.uses)-1]
		u.User.SetArg(int(u.Index), with)
	}
}

// Replace makes every use of v a use of with, and removes v.
func (v *Value) Replace(with *Value) {
	v.ReplaceUses(with)
	v.Remove()
}

// Remove deletes an instruction. Whatever still uses it gets undef instead.
func (v *Value) Remove() {
	if len(v.uses) > 0 {
		v.ReplaceUses(v.Block.Func.Module.Undef(v.Type))
	}
	v.Detach()
	for i, arg := range v.Args {
		v.unlink(i)
		if arg.Op == OpArgList {
			arg.SetArgs()
		}
	}
	v.Args, v.slots = nil, nil
}

// AddIncoming gives a phi its value for one edge.
func (v *Value) AddIncoming(arg *Value, from *Block) {
	v.AddArg(arg)
	v.Targets = append(v.Targets, from)
}

// Incoming returns a phi's value on the edge from a block, or nil.
func (v *Value) Incoming(from *Block) *Value {
	if i := slices.Index(v.Targets, from); i >= 0 {
		return v.Args[i]
	}
	return nil
}

// RemoveIncoming drops operand i of a phi. The last operand takes its place.
func (v *Value) RemoveIncoming(i int) {
	last := len(v.Args) - 1
	v.SetArg(i, v.Args[last])
	v.Targets[i] = v.Targets[last]
	v.unlink(last)
	v.Args, v.slots, v.Targets = v.Args[:last], v.slots[:last], v.Targets[:last]
}

// HasFlag reports whether a keyword stands among v's flags.
func (v *Value) HasFlag(flag string) bool { return hasWord(v.Flags, flag) }

func hasWord(text, word string) bool {
	if !strings.Contains(text, word) {
		return false
	}
	for w := range strings.FieldsSeq(text) {
		if w == word {
			return true
		}
	}
	return false
}

// Predicate returns the predicate of a comparison, such as "slt".
func (v *Value) Predicate() string { return v.Flags[strings.LastIndexAny(v.Flags, " \t\n")+1:] }

// AddrIndex returns which operand is the address of a load, a store or an
// atomic instruction, and -1 for any other value.
func (v *Value) AddrIndex() int {
	switch v.Op {
	case OpLoad, OpCmpXchg, OpAtomicRMW:
		return 0
	case OpStore:
		return 1
	}
	return -1
}

// Addr returns the address of a load, a store or an atomic instruction, or else nil.
func (v *Value) Addr() *Value {
	if i := v.AddrIndex(); i >= 0 {
		return v.Args[i]
	}
	return nil
}

// AccessType returns the type that a load, a store or an atomic instruction reads or writes.
func (v *Value) AccessType() *Type {
	switch v.Op {
	case OpStore:
		return v.Args[0].Type
	case OpCmpXchg:
		return v.Args[1].Type
	}
	return v.Type
}

// IsSimple reports whether v is a load or a store that is neither volatile nor atomic.
func (v *Value) IsSimple() bool { return (v.Op == OpLoad || v.Op == OpStore) && v.Flags == "" }

// Callee returns the operand that a call calls.
func (v *Value) Callee() *Value { return v.Args[len(v.Args)-1] }

// CallArgs returns the arguments of a call.
func (v *Value) CallArgs() []*Value { return v.Args[:len(v.Call.ArgAttrs)] }

// CalledFunc returns the function that v calls directly, or nil.
func (v *Value) CalledFunc() *Func {
	if v.Op.IsCall() && v.Callee().Op == OpGlobal {
		return v.Callee().Global.Func
	}
	return nil
}

// Indices returns the indices of an extractvalue or an insertvalue.
func (v *Value) Indices() []int64 {
	var indices []int64
	for text := range strings.SplitSeq(v.Text, ", ") {
		i, _ := strconv.ParseInt(text, 10, 64)
		indices = append(indices, i)
	}
	return indices
}

// StripCasts returns the pointer that v is a bitcast of, or v.
func (v *Value) StripCasts() *Value {
	// Unreachable code may hold a ring of casts. The walk then meets one that goes half as fast.
	for slow, step := v, 0; v.Op == OpBitcast && v.Type.IsPointer() && v.Args[0].Type.IsPointer(); step++ {
		if v = v.Args[0]; v == slow {
			break
		}
		if step%2 == 1 {
			slow = slow.Args[0]
		}
	}
	return v
}

// fieldNumber returns the field that a getelementptr index selects, or -1.
func (v *Value) fieldNumber() int64 {
	switch {
	case v.Op == OpInt:
		return v.Int
	case v.Op == OpZero:
		return 0
	case v.Op == OpConst && len(v.Args) > 0: // the same in every lane
		return v.Args[0].fieldNumber()
	}
	return -1
}

type constKey struct {
	t    *Type
	text string
}

// constant returns the shared constant that is spelled like c.
func (m *Module) constant(c *Value) *Value {
	key := constKey{c.Type, c.Text}
	known := m.constants[key]
	if known == nil {
		known = new(Value)
		*known = *c
		m.constants[key] = known
	}
	return known
}

// Int returns an integer constant, wrapped to the width of t.
func (m *Module) Int(t *Type, n int64) *Value {
	if t.Bits < 64 {
		n = n << (64 - t.Bits) >> (64 - t.Bits)
	}
	text := strconv.FormatInt(n, 10)
	if t == I1 {
		text = strconv.FormatBool(n != 0)
	}
	return m.constant(&Value{Op: OpInt, Type: t, Int: n, Text: text})
}

// Undef returns the undef of type t.
func (m *Module) Undef(t *Type) *Value {
	return m.constant(&Value{Op: OpUndef, Type: t, Text: "undef"})
}

// Zero returns the value of type t whose bits are all zero.
func (m *Module) Zero(t *Type) *Value {
	switch t.Kind {
	case KindInt:
		return m.Int(t, 0)
	case KindPointer:
		return m.constant(&Value{Op: OpNull, Type: t, Text: "null"})
	}
	return m.constant(&Value{Op: OpZero, Type: t, Text: "zeroinitializer"})
}

// Const returns a constant that is printed as text and not understood further.
func (m *Module) Const(t *Type, text string) *Value {
	return m.constant(&Value{Op: OpConst, Type: t, Text: text})
}

// Asm returns a callee of inline assembly. The text is all that follows "asm ".
func (m *Module) Asm(text string) *Value {
	return m.constant(&Value{Op: OpAsm, Type: Ptr, Text: "asm " + text})
}
