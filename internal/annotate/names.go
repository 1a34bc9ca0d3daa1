package annotate

import (
	"iter"
	"strconv"
	"strings"

	"fullrestrict/ir"
)

// structName returns the source name in the name of an LLVM struct, such as
// ns::View in %"class.ns::View.12". It has no template arguments of its own.
func structName(t *ir.Type) string {
	parts := strings.Split(ir.Unquote(t.Name), ".")
	if parts[0] != "struct" && parts[0] != "class" {
		return ""
	}
	for len(parts) > 2 {
		last := parts[len(parts)-1]
		if _, err := strconv.Atoi(last); err != nil && last != "base" {
			break
		}
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts[1:], ".")
}

// isBaseType reports whether t is the form of a class without its tail padding.
func isBaseType(t *ir.Type) bool { return strings.Contains(t.Name, ".base") }

// fits reports whether clang could have made the IR type for the source type.
func (ts *types) fits(t *ctype, want *ir.Type) bool {
	size := ts.m.Layout.Size(want)
	switch want.Kind {
	case ir.KindPointer:
		return t.kind == pointer && t.size == size
	case ir.KindArray:
		return t.kind == array && (t.count == want.Len || t.count == 0) && ts.fits(t.elem, want.Elem)
	case ir.KindStruct:
		if t.kind != record || size != t.size && (size > t.size || !isBaseType(want)) {
			return false
		}
		name := structName(want)
		if i := strings.LastIndex(name, "::"); i >= 0 {
			name = name[i+2:]
		}
		return name != "" && name == t.name || name == "anon" && t.node.Get("name").Text == ""
	}
	return false
}

// named returns the source type of an IR struct that was reached through a
// cast. Names are ambiguous, so it answers only if one struct of the IR and one
// record of the debug info have the name, and it is no template.
func (ts *types) named(want *ir.Type) *ctype {
	if want.Kind != ir.KindStruct || want.Name == "" {
		return nil
	}
	if ts.byName == nil {
		ts.indexNames()
	}
	if t := ts.byName[structName(want)]; t != nil && ts.fits(t, want) {
		return t
	}
	return nil
}

func (ts *types) indexNames() {
	structs := map[string]int{}
	for _, t := range ts.m.Structs() {
		if !isBaseType(t) {
			structs[structName(t)]++
		}
	}
	ts.byName = map[string]*ctype{}
	add := func(n *ir.Node) {
		name, _, template := strings.Cut(qualifiedName(n), "<")
		if _, twice := ts.byName[name]; twice || template || structs[name] != 1 {
			ts.byName[name] = nil
		} else {
			ts.byName[name] = ts.of(n)
		}
	}
	for n := range records(ts.m) {
		add(n)
	}
	for n := range entries(ts.m, "tag: DW_TAG_typedef") {
		if base := n.Ref("baseType"); base.Kind() == "DICompositeType" && base.Get("name").Text == "" {
			add(n)
		}
	}
}

// qualifiedName returns a type's name with its namespaces and classes.
func qualifiedName(n *ir.Node) string {
	name := n.Get("name").Str()
	if scope := n.Ref("scope"); scope.Kind() == "DINamespace" || scope.Kind() == "DICompositeType" {
		return qualifiedName(scope) + "::" + name
	}
	return name
}

// entries yields the debug entries of a module whose text holds a phrase.
func entries(m *ir.Module, phrase string) iter.Seq[*ir.Node] {
	return func(yield func(*ir.Node) bool) {
		for src, at := m.Source(), 0; ; at += len(phrase) {
			n := strings.Index(src[at:], phrase)
			if n < 0 {
				return
			}
			if at += n; m.NodeAt(at) != nil && !yield(m.NodeAt(at)) {
				return
			}
		}
	}
}

// records yields the entries of a module's structs and classes.
func records(m *ir.Module) iter.Seq[*ir.Node] {
	return func(yield func(*ir.Node) bool) {
		for n := range entries(m, "!DICompositeType(") {
			if tag := n.Get("tag").Text; (tag == "DW_TAG_structure_type" || tag == "DW_TAG_class_type") && !yield(n) {
				return
			}
		}
	}
}
