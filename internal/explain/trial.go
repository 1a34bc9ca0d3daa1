package explain

// This file tries advice before it is given. A qualifier is added to the debug
// types, which the compiler then reads as if the user had written it. A restrict
// local that the source lacks is stated as LLVM's scopes on the loop's accesses.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fullrestrict/internal/compile"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/ir"
	"fullrestrict/pass"
)

// try carries out one attempt for each of some loops, all in one build, and notes what each gained.
func (f *file) try(loops *sourceLoops, attempts map[*Loop]*attempt) error {
	entries, copies := map[*ir.Node]bool{}, map[diagnostic.Place][]pointer{}
	for l, a := range attempts {
		for _, p := range a.pointers {
			if p.copied {
				copies[l.Place] = append(copies[l.Place], p)
			} else {
				entries[p.Entry] = true
				if p.capture != nil {
					entries[p.capture] = false
				}
			}
		}
	}
	text, _, err := compile.Transform(f.unit.Source(), f.withRestrict(entries), f.options)
	if err == nil && len(copies) > 0 {
		text, err = f.withCopies(text, copies)
	}
	if err != nil {
		return err
	}
	o, err := f.observe(loops, text)
	if err != nil {
		return err
	}
	outcomes := f.outcomes(loops, o)
	for l, a := range attempts {
		a.outcome, a.gains = *outcomes[l], outcomes[l].gainsOver(l.Ours)
	}
	return nil
}

// withRestrict returns the IR that clang would write if some variables and members were declared restrict.
// An entry that maps to false is a reference, and it is its target that becomes restrict.
func (f *file) withRestrict(entries map[*ir.Node]bool) []byte {
	type edit struct {
		at       int
		old, now string
	}
	var edits []edit
	replace := func(from ir.Pos, old, now string) {
		edits = append(edits, edit{int(from) + strings.Index(f.text[from:], old), old, now})
	}
	var added []byte
	for _, entry := range slices.SortedFunc(maps.Keys(entries), func(x, y *ir.Node) int { return x.ID() - y.ID() }) {
		field := "type"
		if entry.Ref(field) == nil {
			field = "baseType"
		}
		old, qualified := entry.Ref(field), f.names.Module.NewDistinct("") // only for its number
		const restrict = "%s = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: %s)\n"
		if entries[entry] {
			added = fmt.Appendf(added, restrict, qualified, old)
		} else {
			target := f.names.Module.NewDistinct("")
			added = fmt.Appendf(added, restrict, target, old.Ref("baseType"))
			added = fmt.Appendf(added, "%s = !DIDerivedType(tag: DW_TAG_reference_type, baseType: %s, size: %d)\n", qualified, target, old.Get("size").Int())
		}
		replace(entry.Pos(), fmt.Sprintf(" %s: %s", field, old), fmt.Sprintf(" %s: %s", field, qualified))
	}
	for _, fn := range f.names.Module.Funcs {
		for i, param := range fn.Params {
			if o := f.names.Pointer(fn, param, nil); o != nil && entries[o.Entry] && o.Entry.Get("arg").Int() > 0 && param.Name != "" {
				end := ","
				if i == len(fn.Params)-1 && !fn.Elem.Variadic {
					end = ")"
				}
				replace(fn.Pos, " %"+param.Name+end, " noalias %"+param.Name+end)
			}
		}
	}
	slices.SortFunc(edits, func(x, y edit) int { return x.at - y.at })
	var text []byte
	copied := 0
	for _, e := range edits {
		text, copied = append(append(text, f.text[copied:e.at]...), e.now...), e.at+len(e.old)
	}
	return slices.Concat(text, []byte(f.text[copied:]), added)
}

// withCopies returns IR in which some loops, given by their places, reach the data of some pointers as if through restrict locals.
func (f *file) withCopies(text []byte, copies map[diagnostic.Place][]pointer) ([]byte, error) {
	m, err := ir.Parse(f.unit.Source(), text)
	if err == nil {
		err = m.Load()
	}
	if err != nil {
		return nil, err
	}
	// To inline a noalias parameter would bring the dialect back.
	attrs := map[*ir.Func]string{}
	for _, fn := range m.Funcs {
		if fn.Defined() && slices.ContainsFunc(fn.Params, func(p *ir.Value) bool { return m.Attrs(p.Text).Has("noalias") }) {
			attrs[fn], fn.Attrs = fn.Attrs, "noinline "+fn.Attributes().Without("alwaysinline")
		}
	}
	if _, err := pass.Run(m, []string{"inline"}, pass.Options{Force: true}); err != nil {
		return nil, err
	}
	for fn, text := range attrs {
		fn.Attrs = text
	}
	for _, fn := range m.Funcs {
		if !fn.Defined() || !fn.Loaded() {
			continue
		}
		changed := false
		for _, l := range ir.NewCFG(fn).Loops().All {
			for _, p := range copies[f.place(f.usersLoc(loopStart(l)))] {
				changed = f.separate(l, p) || changed
			}
		}
		if !changed {
			fn.Revert()
		}
	}
	return m.Bytes(), nil
}

// separate keeps a loop's accesses through one pointer apart from its others, and reports whether it found any.
func (f *file) separate(l *ir.Loop, p pointer) bool {
	var accesses []*ir.Value
	shape := ""
	for _, b := range l.Blocks {
		for v := range b.Instrs() {
			if !v.IsSimple() && !v.IsMemIntrinsic() {
				continue
			}
			if accesses = append(accesses, v); f.signature(v) == p.access.signature {
				shape = shapeOf(rootOf(addresses(v)[min(p.access.operand, len(addresses(v))-1)]))
			}
		}
	}
	if shape == "" {
		return false
	}
	m := l.Header.Func.Module
	scope := m.NewScope(m.NewDomain("trial"), p.Name)
	for _, v := range accesses {
		kind := ir.MetaNoAlias
		if slices.ContainsFunc(addresses(v), func(addr *ir.Value) bool { return shapeOf(rootOf(addr)) == shape }) {
			kind = ir.MetaAliasScope
		}
		v.Meta.Set(kind, m.ScopeList(append(v.Meta.Get(kind).Nodes(), scope)...))
	}
	return true
}

// addresses returns those of a load, a store or a memory intrinsic.
func addresses(v *ir.Value) []*ir.Value {
	switch {
	case v.IsCopy():
		return v.Args[:2]
	case v.IsMemIntrinsic():
		return v.Args[:1]
	}
	return []*ir.Value{v.Addr()}
}

// An accessID finds an access again in another build of the same source.
type accessID struct {
	signature string
	operand   int // which of a copy's addresses
}

// signature describes an access by its kind and by its places, from the innermost out to that of the user's code.
func (f *file) signature(v *ir.Value) string {
	text, last := fmt.Sprint(v.Op, v.AccessType()), f.usersLoc(v.Loc())
	for loc := v.Loc(); loc != last; loc = loc.Ref("inlinedAt") {
		text += f.place(loc).String()
	}
	// An accessor of the user's own has one place for all its calls.
	return text + f.place(last).String() + f.place(last.Ref("inlinedAt")).String()
}
