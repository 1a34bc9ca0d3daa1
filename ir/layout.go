package ir

import (
	"math/bits"
	"strconv"
	"strings"
)

// A Layout gives the sizes and offsets of types on a module's target, in bytes.
type Layout struct {
	BigEndian bool
	// AllocaSpace is the address space of the stack, and ProgramSpace that of functions.
	AllocaSpace, ProgramSpace int

	pointers       map[int]scalarLayout // by address space
	aligns         map[alignKey]int64
	aggregateAlign int64
	structs        map[*Type]*structLayout
}

type scalarLayout struct{ size, align int64 }

type alignKey struct {
	kind byte // i, f or v
	bits int64
}

type structLayout struct {
	scalarLayout
	offsets []int64
}

// newLayout reads a "target datalayout" string. What it leaves out takes LLVM's defaults.
func newLayout(spec string) *Layout {
	l := &Layout{
		pointers:       map[int]scalarLayout{0: {8, 8}},
		aligns:         map[alignKey]int64{{'i', 1}: 1, {'i', 8}: 1, {'i', 16}: 2, {'i', 32}: 4, {'i', 64}: 4},
		aggregateAlign: 1,
		structs:        map[*Type]*structLayout{},
	}
	for item := range strings.SplitSeq(spec, "-") {
		if item == "" {
			continue
		}
		var n [3]int64
		for i, part := range strings.SplitN(item[1:], ":", 4) {
			if i < len(n) {
				n[i], _ = strconv.ParseInt(part, 10, 32)
			}
		}
		switch kind := item[0]; kind {
		case 'E':
			l.BigEndian = true
		case 'A':
			l.AllocaSpace = int(n[0])
		case 'P':
			l.ProgramSpace = int(n[0])
		case 'p':
			l.pointers[int(n[0])] = scalarLayout{max(n[1]/8, 1), max(n[2]/8, 1)}
		case 'a':
			l.aggregateAlign = max(n[1]/8, 1)
		case 'i', 'f', 'v':
			l.aligns[alignKey{kind, n[0]}] = max(n[1]/8, 1)
		}
	}
	return l
}

// PointerSize returns the size of a pointer in address space 0.
func (l *Layout) PointerSize() int64 { return l.pointers[0].size }

// Sized reports whether t has a size that is known at compile time.
func (l *Layout) Sized(t *Type) bool {
	switch t.Kind {
	case KindInt, KindFloat, KindPointer:
		return true
	case KindVector:
		return !t.Scalable
	case KindArray, KindStruct:
		return l.structOf(t) != nil
	}
	return false
}

// StoreSize returns how many bytes a load or a store of type t touches, or 0 if t is not sized.
func (l *Layout) StoreSize(t *Type) int64 {
	if !l.Sized(t) {
		return 0
	}
	if t.IsAggregate() {
		return l.structOf(t).size
	}
	return (l.Bits(t) + 7) / 8
}

// Bits returns the width of an integer, a float, a pointer or a vector.
func (l *Layout) Bits(t *Type) int64 {
	switch t.Kind {
	case KindPointer:
		return 8 * l.pointer(t).size
	case KindVector:
		return t.Len * l.Bits(t.Elem)
	}
	return int64(t.Bits)
}

// Size returns the distance between two elements of an array of t, or 0 if t is not sized.
func (l *Layout) Size(t *Type) int64 { return roundUp(l.StoreSize(t), l.Align(t)) }

// Align returns the ABI alignment of t.
func (l *Layout) Align(t *Type) int64 {
	switch t.Kind {
	case KindPointer:
		return l.pointer(t).align
	case KindArray, KindStruct:
		if s := l.structOf(t); s != nil {
			return s.align
		}
	case KindInt:
		return l.intAlign(int64(t.Bits))
	case KindFloat:
		return l.listedOrNatural('f', l.Bits(t))
	case KindVector:
		return l.listedOrNatural('v', l.Bits(t))
	}
	return 1
}

// Offset returns where element i of an aggregate or a vector starts.
func (l *Layout) Offset(t *Type, i int64) int64 {
	if t.Kind != KindStruct {
		return i * l.Size(t.Elem)
	}
	if s := l.structOf(t); s != nil {
		return s.offsets[i]
	}
	return 0
}

func (l *Layout) pointer(t *Type) scalarLayout {
	if p, ok := l.pointers[t.AddrSpace]; ok {
		return p
	}
	return l.pointers[0]
}

// intAlign takes the narrowest listed integer that is wide enough, or else the widest.
func (l *Layout) intAlign(width int64) int64 {
	if align, ok := l.aligns[alignKey{'i', width}]; ok {
		return align
	}
	var above, widest int64
	for key := range l.aligns {
		if key.kind == 'i' {
			widest = max(widest, key.bits)
			if key.bits > width && (above == 0 || key.bits < above) {
				above = key.bits
			}
		}
	}
	if above == 0 {
		above = widest
	}
	return l.aligns[alignKey{'i', above}]
}

func (l *Layout) listedOrNatural(kind byte, width int64) int64 {
	if align, ok := l.aligns[alignKey{kind, width}]; ok {
		return align
	}
	return 1 << min(bits.Len64(uint64(max((width+7)/8, 1)-1)), 32)
}

// maxObject bounds the size of a sized type, so that sums of sizes and offsets cannot overflow.
const maxObject = 1 << 56

// structOf lays a struct or an array out, and returns nil if it is not sized.
func (l *Layout) structOf(t *Type) *structLayout {
	s, known := l.structs[t]
	if known || t.Opaque {
		return s
	}
	l.structs[t] = nil
	s = &structLayout{scalarLayout: scalarLayout{align: 1}}
	if t.Kind == KindArray {
		if !l.Sized(t.Elem) || t.Len > maxObject/max(l.Size(t.Elem), 1) {
			return nil
		}
		s.size, s.align, l.structs[t] = t.Len*l.Size(t.Elem), l.Align(t.Elem), s
		return s
	}
	for _, field := range t.Fields {
		if !l.Sized(field) || s.size > maxObject {
			return nil
		}
		if !t.Packed {
			align := l.Align(field)
			s.size, s.align = roundUp(s.size, align), max(s.align, align)
		}
		s.offsets = append(s.offsets, s.size)
		s.size += l.Size(field)
	}
	s.size = roundUp(s.size, s.align)
	if !t.Packed {
		s.align = max(s.align, l.aggregateAlign)
	}
	l.structs[t] = s
	return s
}

func roundUp(n, align int64) int64 { return (n + align - 1) / align * align }

// A Step is what one index of a getelementptr does to the address.
type Step struct {
	Index *Value
	// In is the aggregate that the index selects from, and nil for the first
	// index, which steps over whole objects. To is the type arrived at.
	In, To *Type
	// The step adds Offset + Index*Stride bytes. Stride is 0 for a constant index.
	Offset, Stride int64
}

// Steps returns the steps of a getelementptr, and false if it steps over a type that is not sized.
func (l *Layout) Steps(gep *Value) ([]Step, bool) {
	if !l.Sized(gep.Elem) {
		return nil, false
	}
	steps := make([]Step, 0, len(gep.Args)-1)
	var in *Type
	for _, index := range gep.Args[1:] {
		step := Step{Index: index, In: in, To: gep.Elem}
		if in != nil {
			step.To = in.Index(index.fieldNumber())
		}
		switch {
		case in != nil && in.Kind == KindStruct:
			step.Offset = l.Offset(in, index.fieldNumber())
		case index.Op == OpInt:
			step.Offset = index.Int * l.Size(step.To)
		default:
			step.Stride = l.Size(step.To)
		}
		steps, in = append(steps, step), step.To
	}
	return steps, true
}

// ConstantOffset returns the bytes that a getelementptr adds, if all its indices are constants.
func (l *Layout) ConstantOffset(gep *Value) (offset int64, ok bool) {
	steps, ok := l.Steps(gep)
	for _, step := range steps {
		offset += step.Offset
		ok = ok && step.Stride == 0
	}
	return offset, ok
}
