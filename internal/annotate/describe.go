package annotate

import (
	"math"
	"slices"

	"fullrestrict/ir"
)

// A Describer says what the addresses in unoptimised IR are in the source. It
// is for messages, and so may guess where annotation may not.
type Describer struct {
	types     *types
	followers map[*ir.Func]*follower
}

// NewDescriber returns a Describer for a module that no pass has changed.
func NewDescriber(m *ir.Module, opts Options) *Describer {
	return &Describer{newTypes(m, opts), map[*ir.Func]*follower{}}
}

// A Path leads from a pointer or a variable to the object at an address.
type Path struct {
	// Base is the pointer, or the variable's storage.
	Base *ir.Value
	// Variable is the debug entry of the variable, or nil if Base is a pointer or an external variable.
	Variable *ir.Node
	// Indexed is set if the object is in another element than the one that Base points to.
	Indexed bool
	// Steps holds the entry of each member that is selected, and nil for each array element.
	Steps []*ir.Node
	// Restrict is set if the object is a restrict pointer.
	Restrict bool
}

// Path returns the path to an address in f. With scalar set it goes on into a
// struct or an array that starts there.
func (d *Describer) Path(f *ir.Func, addr *ir.Value, scalar bool) Path {
	if d.followers[f] == nil {
		a := &annotator{follower: follower{d.types, map[*ir.Value]place{}}, f: f}
		a.findVariables()
		d.followers[f] = &a.follower
	}
	var geps []*ir.Value
	for v := addr; v != base(addr); v = v.Args[0] {
		if v.Op == ir.OpGEP {
			geps = append(geps, v)
		}
	}
	p, size := d.followers[f].placeOf(base(addr)), int64(math.MaxInt64)
	path := Path{Base: base(addr), Variable: p.entry}
	for _, gep := range slices.Backward(geps) {
		if cast := d.types.named(gep.Elem); cast != nil && d.types.narrow(p, gep.Elem).typ == nil {
			p = place{typ: cast}
		}
		steps, _ := d.types.m.Layout.Steps(gep)
		for _, step := range steps {
			inBytes := gep.Elem == ir.I8 && p.typ != nil && p.typ.innermost().kind == record
			if inBytes || step.In != nil && step.In.Kind == ir.KindStruct {
				p.offset += step.Offset
			} else if step.In == nil && (step.Stride != 0 || step.Offset != 0) {
				path.Indexed = true
			}
			if !inBytes {
				size = d.types.m.Layout.Size(step.To)
			}
		}
	}
	if scalar {
		size = -1
	}
	d.descend(&path, p, size)
	return path
}

// descend adds the steps to the first object at p that is no larger than size.
func (d *Describer) descend(path *Path, p place, size int64) {
	t, offset := p.typ, p.offset
	for t != nil && (offset > 0 || t.size > size) {
		if t.kind == array {
			path.Steps, t, offset = append(path.Steps, nil), t.elem, offset%max(t.elem.size, 1)
			continue
		}
		var found *field
		for _, f := range d.types.fields(t) {
			empty := f.typ.kind == record && f.typ.size <= 1 && len(d.types.fields(f.typ)) == 0
			if !empty && f.offset <= offset && (offset < f.offset+f.typ.size || f.typ.kind == array && f.typ.count == 0) {
				found = &f
			}
		}
		if found == nil {
			break
		}
		if t, offset = found.typ, offset-found.offset; found.node.Get("name").Text != "" {
			path.Steps = append(path.Steps, found.node)
		}
	}
	path.Restrict = t != nil && t.restrict
}

// MemberAt returns the entry of the innermost member at an offset in a
// variable, or the variable's own entry if it has no members.
func MemberAt(variable *ir.Node, offset int64) *ir.Node {
	d, path := NewDescriber(variable.Module(), Options{}), Path{Steps: []*ir.Node{variable}}
	d.descend(&path, place{typ: d.types.of(variable.Ref("type")), offset: offset}, -1)
	steps := slices.DeleteFunc(path.Steps, func(n *ir.Node) bool { return n == nil })
	return steps[len(steps)-1]
}

// Declarations returns the entries of the variables and members of a module for which [DeclaresRestrict] holds.
func Declarations(m *ir.Module) (found []*ir.Node) {
	for _, phrase := range []string{"!DILocalVariable(", "!DIGlobalVariable(", "tag: DW_TAG_member"} {
		for n := range entries(m, phrase) {
			if DeclaresRestrict(n) && n.Get("name").Text != "" {
				found = append(found, n)
			}
		}
	}
	return found
}

// DeclaresRestrict reports whether a variable or a member is a restrict pointer, an array of them, or a pointer to one.
func DeclaresRestrict(entry *ir.Node) bool {
	t := entry.Ref("type")
	if t == nil {
		t = entry.Ref("baseType")
	}
	for hops := 0; t != nil && t.Get("tag").Text != "DW_TAG_ptr_to_member_type" && hops < ir.MaxNesting; t, hops = t.Ref("baseType"), hops+1 {
		if t.Get("tag").Text == "DW_TAG_restrict_type" {
			return true
		}
	}
	return false
}
