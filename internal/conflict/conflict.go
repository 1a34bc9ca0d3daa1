// Package conflict is -Wrestrict: it finds the promises that a program is
// certain to break.
//
// It inlines what it can, so that f(&v, &v) meets the accesses of f. Then it
// walks each function as far as constants decide its way (walk.go), with
// addresses as symbols plus offsets (value.go). Two accesses conflict if they
// share a byte, one writes, and the alias analysis holds that restrict keeps
// them apart. Whatever depends on an unknown value is left to the sanitizer.
package conflict

import (
	"fmt"
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
	"fullrestrict/pass"
)

// A finding is two accesses that overlap and must not.
type finding struct {
	first, second alias.Access
	// pointer is the restrict pointer whose promise they break. It is nil for the operands of one library call.
	pointer *alias.Object
}

// Find returns a warning for each certain conflict in unoptimised IR with debug
// types, in the order of the source. Paths are made relative to cwd.
func Find(name, text, cwd string) (warnings []diagnostic.Diagnostic, err error) {
	defer func() {
		if r := recover(); r != nil {
			warnings, err = nil, fmt.Errorf("internal error: %v", r)
		}
	}()
	m, err := prepare(name, text)
	if err != nil {
		return nil, err
	}
	var findings []finding
	calls := alias.NewCalls()
	for _, f := range m.Funcs {
		if f.Loaded() && slices.ContainsFunc(slices.Collect(f.Instrs()), func(v *ir.Value) bool { return v.IsRestrict() || copies(v) }) {
			findings = append(findings, walkFunc(calls.Analyze(f))...)
		}
	}
	if findings == nil {
		return nil, nil
	}
	names, err := naming.New(name, text, nil)
	if err != nil {
		return nil, err
	}
	// A function's own conflict is not its callers' too.
	slices.SortStableFunc(findings, func(x, y finding) int { return len(x.frames()) - len(y.frames()) })
	known, warned := map[string]bool{}, map[diagnostic.Place]bool{}
	for _, f := range findings {
		id, inherited := fmt.Sprint(f.first.Instr.Pos), false
		for _, loc := range f.frames() {
			id += naming.Place(loc, cwd).String()
			inherited = inherited || known[id]
		}
		if known[id] = true; inherited {
			continue
		}
		if w := f.describe(names, cwd); w.Place.Line > 0 && !warned[w.Place] {
			warned[w.Place], warnings = true, append(warnings, w)
		}
	}
	slices.SortFunc(warnings, func(x, y diagnostic.Diagnostic) int { return x.Place.Compare(y.Place) })
	return warnings, nil
}

// prepare returns the module in the dialect, with variables in registers and calls inlined.
func prepare(name, text string) (*ir.Module, error) {
	m, err := ir.ParseString(name, text)
	if err != nil {
		return nil, err
	}
	if err := m.Load(); err != nil {
		return nil, err
	}
	for _, f := range m.Funcs { // nothing is built from this module, so wishes about inlining do not count
		if f.Defined() {
			f.Attrs = f.Attributes().Without("noinline", "optnone")
			pin(f)
		}
		if slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return promises(m.Attrs(p.Text)) }) {
			f.Attrs = "alwaysinline " + f.Attrs
		}
	}
	passes := []string{"annotate", "inline", "connect-decl", "convert"} // under Force, inline also runs sroa
	if !strings.Contains(text, "DW_TAG_restrict_type") {
		passes = []string{"sroa"}
	}
	_, err = pass.Run(m, passes, pass.Options{Force: true, Entries: true})
	return m, err
}

// pin keeps in memory the variables that restrict pointers may point to, since
// accesses to one in a register are gone. A view or an iterator must still go there.
func pin(f *ir.Func) {
	pinned := map[*ir.Value]bool{}
	for v := range f.Instrs() {
		for i, arg := range v.Args {
			stored, passed := v.Op == ir.OpStore && i == 0, v.Op.IsCall() && !v.IsIntrinsic() && i < len(v.CallArgs())
			if slot := alias.Base(arg); (stored || passed) && slot.Op == ir.OpAlloca && !pinned[slot] {
				if pinned[slot] = !slot.Elem.IsAggregate() || !slot.Elem.HoldsPointer() || passed && promises(f.Module.ArgAttrs(v, i)); pinned[slot] {
					ir.Before(v).Load(ir.I8, slot, 1).Flags = "volatile"
				}
			}
		}
	}
}

func promises(parameter ir.Attrs) bool {
	return parameter.Has("noalias") && !parameter.Has("sret", "byval")
}

// frames returns the location of the second access, then those of the calls that lead to it.
func (f finding) frames() (frames []*ir.Node) {
	for loc := f.second.Instr.Loc(); loc != nil; loc = loc.Ref("inlinedAt") {
		frames = append(frames, loc)
	}
	return frames
}

func (f finding) describe(names *naming.Namer, cwd string) (w diagnostic.Diagnostic) {
	frames := f.frames()
	if frames == nil {
		return w
	}
	w = diagnostic.Diagnostic{Place: naming.Place(frames[len(frames)-1], cwd), Severity: diagnostic.Warning}
	if f.pointer == nil {
		callee := libraryName(f.second.Instr.CalledFunc())
		w.Message = fmt.Sprintf("the source and the destination of %s overlap", naming.Quote(callee))
		return w
	}
	var through [2]string
	for i, x := range []alias.Access{f.first, f.second} {
		o, verb := names.Access(x, nil), "read"
		if through[i] = naming.Quote(o.Name); o.Via != nil {
			through[i] = naming.Quote(o.Via.Name)
		}
		if x.Write {
			verb = "written"
		}
		w.Notes = append(w.Notes, diagnostic.Note{Place: naming.Place(x.Instr.Loc(), cwd), Message: fmt.Sprintf("it is %s through %s here", verb, through[i])})
	}
	w.Message = fmt.Sprintf("%s and %s reach the same memory, which restrict forbids", through[0], through[1])
	if entries := naming.Entries(f.pointer); entries != nil {
		entry := entries[0]
		name := entry.Get("name").Str()
		w.Notes = append(w.Notes, diagnostic.Note{Place: naming.Place(entry, cwd), Name: name, Message: naming.Quote(name) + " is declared restrict here"})
	}
	if len(frames) > 1 {
		scope := naming.Subprogram(frames[len(frames)-2])
		w.Message = fmt.Sprintf("in this call to %s, %s", naming.Quote(scope.Get("name").Str()), w.Message)
	}
	return w
}
