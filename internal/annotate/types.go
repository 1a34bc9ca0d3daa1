package annotate

import (
	"strings"

	"fullrestrict/ir"
)

// A kind is a family of source types.
type kind uint8

const (
	other   kind = iota // a scalar, a union, or anything else that is not looked into
	pointer             // or a reference
	record
	array
)

// A ctype is a source type, with its typedefs and all qualifiers but restrict removed.
type ctype struct {
	kind     kind
	restrict bool
	size     int64    // in bytes; 0 if it is not known
	node     *ir.Node // a record's entry, or a pointer's target
	name     string   // of a record, without template arguments; of an anonymous one, its typedef
	elem     *ctype   // of an array
	count    int64    // of an array; 0 if it is not known
	fields   []field  // of a record; see types.fields
	expanded bool
	holds    int8 // whether it is or holds a restrict pointer: 0 not yet known, 1 yes, -1 no
}

// A field is a member or a base class.
type field struct {
	offset int64
	typ    *ctype
	node   *ir.Node
}

// types reads source types from debug info.
type types struct {
	m           *ir.Module
	pointerSize int64
	known       map[*ir.Node]*ctype
	dictionary  dictionary
	byName      map[string]*ctype // see named
}

var opaque = &ctype{}

// of returns the type that a debug entry describes.
func (ts *types) of(n *ir.Node) *ctype {
	if n == nil {
		return opaque
	}
	t := ts.known[n]
	if t == nil {
		ts.known[n] = opaque // in case it is made of itself
		t = ts.read(n)
		ts.known[n] = t
	}
	return t
}

func (ts *types) read(n *ir.Node) *ctype {
	size := n.Get("size").Int() / 8
	switch n.Get("tag").Text {
	case "DW_TAG_typedef", "DW_TAG_template_alias":
		t := ts.of(n.Ref("baseType"))
		if t.kind == record && t.name == "" {
			alias := *t
			alias.name = n.Get("name").Str()
			return &alias
		}
		return t
	case "DW_TAG_const_type", "DW_TAG_volatile_type":
		return ts.of(n.Ref("baseType"))
	case "DW_TAG_restrict_type":
		t := *ts.of(n.Ref("baseType"))
		t.restrict, t.holds = t.kind == pointer, 0
		return &t
	case "DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type":
		if size == 0 {
			size = ts.pointerSize
		}
		return &ctype{kind: pointer, size: size, node: n.Ref("baseType")}
	case "DW_TAG_structure_type", "DW_TAG_class_type":
		if declaredOnly(n) {
			if full := ts.dictionary.definition(n); full != nil {
				n, size = full, full.Get("size").Int()/8
			}
		}
		name, _, _ := strings.Cut(n.Get("name").Str(), "<")
		return &ctype{kind: record, size: size, node: n, name: name}
	case "DW_TAG_union_type":
		return &ctype{size: size, node: n}
	case "DW_TAG_array_type":
		t := ts.of(n.Ref("baseType"))
		ranges := n.Ref("elements").Nodes()
		for i := len(ranges) - 1; i >= 0; i-- {
			count := max(ranges[i].Get("count").Int(), 0)
			t = &ctype{kind: array, elem: t, count: count, size: count * t.size}
		}
		return t
	}
	return &ctype{size: size}
}

func declaredOnly(n *ir.Node) bool { return strings.Contains(n.Get("flags").Text, "DIFlagFwdDecl") }

// target returns what a pointer type points to.
func (ts *types) target(t *ctype) *ctype { return ts.of(t.node) }

// fields returns the data members and the base classes of a record that have a fixed offset.
func (ts *types) fields(t *ctype) []field {
	if t.expanded || t.kind != record {
		return t.fields
	}
	t.expanded = true
	for _, n := range t.node.Ref("elements").Nodes() {
		if n.Kind() != "DIDerivedType" {
			continue
		}
		tag, flags := n.Get("tag").Text, n.Get("flags").Text
		fixed := !strings.Contains(flags, "Static") && !strings.Contains(flags, "Virtual") && !strings.Contains(flags, "BitField")
		if fixed && (tag == "DW_TAG_member" || tag == "DW_TAG_inheritance") {
			t.fields = append(t.fields, field{n.Get("offset").Int() / 8, ts.of(n.Ref("baseType")), n})
		}
	}
	return t.fields
}

// holdsRestrict reports whether t is a restrict pointer, or has one as a part.
func (ts *types) holdsRestrict(t *ctype) bool {
	if t.holds == 0 && t.kind != other {
		t.holds = -1
		holds := t.restrict || t.kind == array && ts.holdsRestrict(t.elem)
		for _, f := range ts.fields(t) {
			holds = holds || ts.holdsRestrict(f.typ)
		}
		if holds {
			t.holds = 1
		}
	}
	return t.holds > 0
}

// mayBeHolder reports whether t could be, or have as a part, a restrict pointer or a struct that holds one.
func (ts *types) mayBeHolder(t *ctype) bool {
	switch t.kind {
	case array:
		return ts.mayBeHolder(t.elem)
	case record:
		for _, f := range ts.fields(t) {
			if ts.mayBeHolder(f.typ) {
				return true
			}
		}
		return declaredOnly(t.node) || ts.holdsRestrict(t)
	}
	union := t.kind == other && t.node != nil
	return union || t.restrict
}

// innermost returns the element of an array of any rank, and any other type itself.
func (t *ctype) innermost() *ctype {
	for t.kind == array {
		t = t.elem
	}
	return t
}

// isClosure reports whether t is the type of a lambda. A capture by copy keeps
// the restrict of its variable, but the program declared no second pointer.
func (t *ctype) isClosure() bool {
	return t.kind == record && t.node.Get("tag").Text == "DW_TAG_class_type" && t.node.Get("name").Text == ""
}

// A Pointer is one restrict pointer within a variable.
type Pointer struct {
	Offset int64
	// Member is the debug entry of the innermost member that it is or is an element of, or nil.
	Member *ir.Node
}

// MaxPointers bounds the pointers that are listed for one variable.
const MaxPointers = 4096

// pointers appends the restrict pointers of an object of type t that starts at an offset.
func (ts *types) pointers(list []Pointer, t *ctype, at Pointer) []Pointer {
	if !ts.holdsRestrict(t) || len(list) >= MaxPointers {
		return list
	}
	if t.kind == pointer {
		return append(list, at)
	}
	for i := range min(t.count, MaxPointers) {
		list = ts.pointers(list, t.elem, Pointer{at.Offset + i*t.elem.size, at.Member})
	}
	for _, f := range ts.fields(t) {
		list = ts.pointers(list, f.typ, Pointer{at.Offset + f.offset, f.node})
	}
	return list
}
