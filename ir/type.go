package ir

import (
	"strconv"
	"strings"
)

// A Kind is a family of types.
type Kind uint8

// The kinds of type.
const (
	KindVoid Kind = iota
	KindInt
	KindFloat
	KindPointer
	KindArray
	KindVector
	KindStruct
	KindFunc
	KindOther // label, metadata, token, and types of a target's own
)

// A Type is an IR type. Equal types of one module are the same pointer.
type Type struct {
	Kind      Kind
	Packed    bool    // a struct without padding
	Opaque    bool    // a named struct without a body
	Variadic  bool    // a function that takes ...
	Scalable  bool    // a vector of vscale times Len elements
	Bits      int     // of an integer or a float
	AddrSpace int     // of a pointer
	Len       int64   // of an array or a vector
	Elem      *Type   // an element, a function's result, or a typed pointer's target
	Fields    []*Type // of a struct, or a function's parameters
	Name      string  // of a named struct, without the %
	text      string
	parts     parts // of an aggregate, once [Type.scan] has run
}

// parts says what a type is or holds, at any depth.
type parts uint8

const (
	scanned parts = 1 << iota
	pointerPart
	unsizedPart
)

// The types that every module shares.
var (
	Void     = &Type{Kind: KindVoid, text: "void"}
	I1       = &Type{Kind: KindInt, Bits: 1, text: "i1"}
	I8       = &Type{Kind: KindInt, Bits: 8, text: "i8"}
	I16      = &Type{Kind: KindInt, Bits: 16, text: "i16"}
	I32      = &Type{Kind: KindInt, Bits: 32, text: "i32"}
	I64      = &Type{Kind: KindInt, Bits: 64, text: "i64"}
	Ptr      = &Type{Kind: KindPointer, text: "ptr"} // the opaque pointer; see [Module.PointerTo]
	Metadata = &Type{Kind: KindOther, text: "metadata"}
	Label    = &Type{Kind: KindOther, text: "label"}
	Token    = &Type{Kind: KindOther, text: "token"}
)

// keywordTypes holds the types that are spelled as one fixed word.
var keywordTypes = func() map[string]*Type {
	types := map[string]*Type{
		"x86_mmx": {Kind: KindOther, Bits: 64, text: "x86_mmx"},
		"x86_amx": {Kind: KindOther, Bits: 8192, text: "x86_amx"},
	}
	for _, t := range []*Type{Void, I1, I8, I16, I32, I64, Ptr, Metadata, Label, Token} {
		types[t.text] = t
	}
	for name, bits := range map[string]int{"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128} {
		types[name] = &Type{Kind: KindFloat, Bits: bits, text: name}
	}
	return types
}()

func (t *Type) String() string { return t.text }

// IsPointer reports whether t is a pointer, typed or opaque.
func (t *Type) IsPointer() bool { return t.Kind == KindPointer }

// IsAggregate reports whether t is a struct or an array.
func (t *Type) IsAggregate() bool { return t.Kind == KindStruct || t.Kind == KindArray }

// Scalar returns the element of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.Kind == KindVector {
		return t.Elem
	}
	return t
}

// HoldsPointer reports whether a value of type t is, or has as a part, a pointer.
func (t *Type) HoldsPointer() bool { return t.scan()&pointerPart != 0 }

// isStorable reports whether a value of type t has a place in memory, if only of a size known at run time.
func (t *Type) isStorable() bool { return t.scan()&unsizedPart == 0 }

// isData reports whether a value of type t can be passed and chosen between.
func (t *Type) isData() bool { return t != Label && t != Metadata && t != Token }

// scan remembers its answer, since a struct of two like halves, nested n deep, has 2^n parts.
func (t *Type) scan() parts {
	switch {
	case t.Scalar().IsPointer():
		return pointerPart
	case t.Opaque || t.Kind == KindVoid || t.Kind == KindFunc || !t.isData():
		return unsizedPart
	case t.IsAggregate() && t.parts == 0:
		if t.parts = scanned; t.Kind == KindArray {
			t.parts |= t.Elem.scan()
		}
		for _, field := range t.Fields {
			t.parts |= field.scan()
		}
	}
	return t.parts
}

// Index returns the type of element i of an aggregate or a vector, or nil if it has none.
func (t *Type) Index(i int64) *Type {
	switch {
	case t.Kind == KindArray || t.Kind == KindVector:
		return t.Elem
	case t.Kind == KindStruct && i >= 0 && i < int64(len(t.Fields)):
		return t.Fields[i]
	}
	return nil
}

func (m *Module) intern(t Type) *Type {
	known := m.types[t.text]
	if known == nil {
		known = new(Type)
		*known = t
		m.types[t.text], m.typeBytes = known, m.typeBytes+len(t.text)
	}
	return known
}

// IntType returns the integer type of the given width.
func (m *Module) IntType(bits int) *Type {
	text := "i" + strconv.Itoa(bits)
	if t := keywordTypes[text]; t != nil {
		return t
	}
	return m.intern(Type{Kind: KindInt, Bits: bits, text: text})
}

// PointerTo returns the type of a pointer to elem in address space 0: elem* in
// a module with typed pointers, and ptr otherwise.
func (m *Module) PointerTo(elem *Type) *Type { return m.PointerIn(elem, 0) }

// PointerIn is [Module.PointerTo] for any address space.
func (m *Module) PointerIn(elem *Type, addrSpace int) *Type {
	space := ""
	if addrSpace != 0 {
		space = " addrspace(" + strconv.Itoa(addrSpace) + ")"
	}
	switch {
	case !m.TypedPointers && addrSpace == 0:
		return Ptr
	case !m.TypedPointers:
		return m.intern(Type{Kind: KindPointer, AddrSpace: addrSpace, text: "ptr" + space})
	case addrSpace != 0:
		return m.intern(Type{Kind: KindPointer, AddrSpace: addrSpace, Elem: elem, text: elem.text + space + "*"})
	}
	t := m.pointers[elem]
	if t == nil {
		t = &Type{Kind: KindPointer, Elem: elem, text: elem.text + "*"}
		m.pointers[elem], m.typeBytes = t, m.typeBytes+len(t.text)
	}
	return t
}

// ArrayOf returns the type [n x elem].
func (m *Module) ArrayOf(n int64, elem *Type) *Type {
	return m.intern(Type{Kind: KindArray, Len: n, Elem: elem, text: "[" + strconv.FormatInt(n, 10) + " x " + elem.text + "]"})
}

// VectorOf returns the type <n x elem>, or <vscale x n x elem> if it is scalable.
func (m *Module) VectorOf(n int64, elem *Type, scalable bool) *Type {
	text := strconv.FormatInt(n, 10) + " x " + elem.text + ">"
	if scalable {
		text = "vscale x " + text
	}
	return m.intern(Type{Kind: KindVector, Len: n, Elem: elem, Scalable: scalable, text: "<" + text})
}

// StructOf returns the struct type without a name that has the given fields.
func (m *Module) StructOf(packed bool, fields ...*Type) *Type {
	text := "{}"
	if len(fields) > 0 {
		text = "{ " + joinTypes(fields) + " }"
	}
	if packed {
		text = "<" + text + ">"
	}
	return m.intern(Type{Kind: KindStruct, Packed: packed, Fields: fields, text: text})
}

// FuncOf returns a function type.
func (m *Module) FuncOf(result *Type, variadic bool, params ...*Type) *Type {
	list := joinTypes(params)
	if variadic && len(params) > 0 {
		list += ", ..."
	} else if variadic {
		list = "..."
	}
	return m.intern(Type{Kind: KindFunc, Elem: result, Fields: params, Variadic: variadic, text: result.text + " (" + list + ")"})
}

// shapedLike returns scalar, as a vector if shape is one.
func (m *Module) shapedLike(shape, scalar *Type) *Type {
	if shape.Kind == KindVector {
		return m.VectorOf(shape.Len, scalar, shape.Scalable)
	}
	return scalar
}

func joinTypes(types []*Type) string {
	var text strings.Builder
	for i, t := range types {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(t.text)
	}
	return text.String()
}
