package explain

// This file finds the declaration behind a restrict pointer.

import (
	"cmp"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/annotate"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

// A key identifies a declaration across files and template instances. A
// variable that other files can name is known by its symbol alone.
type key struct {
	place diagnostic.Place
	name  string
}

// declaration returns the declaration of a debug entry, or nil if that is not the user's or has no restrict.
func (f *file) declaration(entry *ir.Node) *Declaration {
	if d := f.tags[entry]; d != nil || entry == nil {
		return d
	}
	place, name := f.place(entry), entry.Get("name").Str()
	d := &Declaration{Name: name, Kind: "local", key: key{place, name}}
	switch scope := entry.Ref("scope"); {
	case entry.Kind() == "DIGlobalVariable":
		if d.Kind = "global"; entry.Get("isLocal").Text != "true" {
			d.key = key{name: cmp.Or(entry.Get("linkageName").Str(), name)}
		}
	case entry.Kind() == "DIDerivedType":
		holder, _, _ := strings.Cut(scope.Get("name").Str(), "<")
		closure := holder == "" && scope.Get("tag").Text == "DW_TAG_class_type"
		if closure || strings.Contains(entry.Get("flags").Text, "Static") { // a static member is listed as a global
			return nil
		}
		if d.Kind = "member"; holder != "" {
			d.Name = holder + "::" + name
		}
		if scope.Get("tag").Text == "DW_TAG_union_type" {
			d.idle = idleness{ignored, Obstacle{Kind: "union", Message: "it is a member of a union, where another member may be a plain view of it",
				Advice: "copy it into a restrict local where it is used"}}
		}
	case entry.Get("arg").Int() > 0:
		d.Kind = "parameter"
	}
	if old := f.declarations[d.key]; old != nil || !f.isUsers(place) || !annotate.DeclaresRestrict(entry) {
		return old
	}
	d.Place = f.sources.Find(place, name)
	return f.declare(d)
}

func (f *file) declare(d *Declaration) *Declaration {
	if d.idle.Kind == "" {
		d.idle.Obstacle = Obstacle{Kind: "not-accessed", Message: "nothing is read or written through it in the code that was compiled"}
	}
	f.declarations[d.key], f.report.Declarations = d, append(f.report.Declarations, d)
	return d
}

// declarationOf returns the declaration that makes a named pointer restrict,
// or nil. Debug info has none for an external variable, so that is looked for in the text.
func (f *file) declarationOf(o *naming.Object, use *ir.Value) *Declaration {
	switch {
	case o == nil:
		return nil
	case o.Symbol == "":
		return f.declaration(o.Entry)
	case f.declarations[key{name: o.Symbol}] != nil || !o.Restrict || !f.isUsers(f.place(use.Loc())):
		return f.declarations[key{name: o.Symbol}]
	}
	return f.declare(&Declaration{Name: o.Name, Kind: "extern", Place: cmp.Or(f.findExtern(o.Name), f.place(use.Loc())), key: key{name: o.Symbol}})
}

func (f *file) declarationOfObject(o *alias.Object) (first *Declaration) {
	for _, entry := range naming.Entries(o) {
		if d := f.declaration(entry); first == nil {
			first = d
		} else if d != nil && d != first {
			d.views = union(d.views, first)
		}
	}
	return first
}
