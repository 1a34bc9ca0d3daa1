// Package naming gives memory accesses the names that they have in the source,
// such as "image->pixels" or "count".
//
// Names are plain to read only in unoptimised IR, where every variable has its
// stack slot. So a [Namer] keeps an untouched copy of the module. An instruction
// keeps its position in the text through every pass, and that finds its original.
package naming

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"fullrestrict/alias"
	"fullrestrict/internal/annotate"
	"fullrestrict/ir"
)

// A Namer names the values of any module that was read from the same text as its own.
type Namer struct {
	// Module is the untouched copy, with every function loaded.
	Module *ir.Module
	// Library, if set, reports whether a debug entry is a library's, whose names mean nothing to the user.
	Library func(*ir.Node) bool

	describer *annotate.Describer
	originals map[ir.Pos]*ir.Value
	calls     map[callSite]*ir.Value
	steps     int // that are left for the name at hand
}

// New reads unoptimised IR with debug types. For types, see [annotate.Options].
func New(name, text string, types func([]string) ([]byte, error)) (*Namer, error) {
	m, err := ir.ParseString(name, text)
	if err != nil {
		return nil, err
	}
	n := &Namer{Module: m, describer: annotate.NewDescriber(m, annotate.Options{Types: types}), originals: map[ir.Pos]*ir.Value{}, calls: map[callSite]*ir.Value{}}
	for _, f := range m.Funcs {
		if err := f.Load(); err != nil {
			return nil, err
		}
		for v := range f.Instrs() {
			if v.AddrIndex() >= 0 || v.Op.IsCall() {
				n.originals[v.Pos] = v
			}
			if callee := v.CalledFunc(); callee != nil && callee.Defined() && v.Loc() != nil {
				n.calls[siteOf(callee, v.Loc())] = v
			}
		}
	}
	return n, nil
}

// An Object is something in memory.
type Object struct {
	// Name is an expression for it, without indices: "s->data[]".
	Name string
	// Via is the pointer through which it is reached, or nil if it is in a variable.
	Via *Object
	// Holder is the name of the struct that it is a member of, or of a pointer to that.
	Holder string
	// Entry is the debug entry of the variable or the member that it is, is an element of, or is pointed to by.
	Entry *ir.Node
	// Symbol is the name of the external variable, if it is one and so has no entry.
	Symbol string
	// Whole is set if it is exactly what Entry declares.
	Whole bool
	// Restrict is set if it is a restrict pointer.
	Restrict bool

	// pointee is set if Name is *Via, so that a member takes an arrow.
	pointee bool
	// inside is set if it is a part of what Name names, such as the pointer in a std::vector.
	inside bool
	// stand is set if it is a temporary that stands for what Name names, so that its members add nothing.
	stand bool
}

// IsThis reports whether it is the this of a member function.
func (o *Object) IsThis() bool { return o != nil && o.Name == "this" }

// Captured returns the pointer variable that it is a lambda's capture of, or nil.
func (o *Object) Captured() *Object {
	if o == nil {
		return nil
	}
	closure := o.Entry.Ref("scope")
	if closure.Get("tag").Text != "DW_TAG_class_type" || closure.Get("name").Str() != "" {
		return nil
	}
	var found *ir.Node // the last of its name before the lambda
	for _, entry := range Subprogram(closure).Ref("retainedNodes").Nodes() {
		if entry.Get("name").Str() == o.Entry.Get("name").Str() && entry.Get("line").Int() <= closure.Get("line").Int() {
			found = entry
		}
	}
	if !refers(found) {
		return nil
	}
	return variable(found)
}

func variable(entry *ir.Node) *Object {
	return &Object{Name: entry.Get("name").Str(), Entry: entry, Whole: true, Restrict: annotate.DeclaresRestrict(entry)}
}

// IsPointer reports whether it is a whole variable or member of a pointer or reference type.
func (o *Object) IsPointer() bool { return o.Whole && refers(o.Entry) }

// Access returns what an access touches. If that has no name, neither has the result.
// Inlined accessors are seen through, up to the frame that is inlined at within, or else to the function's own.
func (n *Namer) Access(x alias.Access, within *ir.Node) Object {
	n.steps = maxSteps
	original, i := n.originals[x.Instr.Pos], slices.Index(x.Instr.Args, x.Addr)
	if original != nil && original.Op == x.Instr.Op {
		in := n.frameOf(original, x.Instr.Loc(), within)
		if original.AddrIndex() >= 0 {
			return n.object(in, original.Addr(), true)
		} else if 0 <= i && i < len(original.Args) {
			return n.object(in, original.Args[i], false)
		}
	}
	if x.Addr != nil && alias.Base(x.Addr).Op == ir.OpGlobal {
		return n.object(&frame{fn: n.Module.Funcs[0]}, n.Module.Global(alias.Base(x.Addr).Global.Name).Value, false)
	}
	return Object{}
}

// Pointer returns the pointer that a load reads, a call returns or a parameter of f is, or nil. For within, see [Namer.Access].
func (n *Namer) Pointer(f *ir.Func, v *ir.Value, within *ir.Node) *Object {
	n.steps = maxSteps
	if i := slices.Index(f.Params, v); i >= 0 {
		f = n.Module.Func(f.Name)
		for _, u := range f.Params[i].Uses() {
			if u.Index == 0 && u.User.Op == ir.OpStore {
				o := n.object(&frame{fn: f}, u.User.Addr(), true)
				return named(&o)
			}
		}
	}
	if original := n.originals[v.Pos]; original != nil && original.Op == v.Op {
		return n.pointer(n.frameOf(original, v.Loc(), within), original)
	}
	return nil
}

// Variable returns the pointer variable that holds a value in one inlined frame, or nil. A nil frame is the function's own.
func (n *Namer) Variable(v *ir.Value, frame *ir.Node) *Object {
	for _, u := range slices.Backward(v.Uses()) {
		if record := u.User; record.Op == ir.OpDebug && record.Text == "value" && record.Loc().Ref("inlinedAt") == frame {
			entry := n.Module.NodeAt(int(record.Args[1].Node.Pos()))
			if strings.HasSuffix(kindOf(entry), "pointer_type") && entry.Get("line").Int() > 0 {
				return variable(entry)
			}
		}
	}
	return nil
}

// kindOf returns the tag of an entry's type, without typedefs and qualifiers.
func kindOf(entry *ir.Node) string {
	t := cmp.Or(entry.Ref("type"), entry.Ref("baseType"))
	for slices.Contains([]string{"DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type"}, t.Get("tag").Text) {
		t = t.Ref("baseType")
	}
	return t.Get("tag").Text
}

func refers(entry *ir.Node) bool {
	return kindOf(entry) == "DW_TAG_pointer_type" || strings.HasSuffix(kindOf(entry), "reference_type")
}

// Function returns a function's name as the source spells it, without parameters.
func Function(f *ir.Func) string { return demangle.Filter(ir.Unquote(f.Name), demangle.NoParams) }

// Plain returns the C name of an intrinsic, such as memcpy for llvm.memcpy.p0.p0.i64, and any other name as it is.
func Plain(name string) string {
	if rest, intrinsic := strings.CutPrefix(name, "llvm."); intrinsic {
		name, _, _ = strings.Cut(rest, ".")
	}
	return name
}

// Subprogram returns the function that a location, a variable or a local type is in, or nil.
func Subprogram(n *ir.Node) *ir.Node {
	for n != nil && n.Kind() != "DISubprogram" {
		n = n.Ref("scope")
	}
	return n
}

// Entries returns the debug entries of a restrict pointer: the variable or member that it is,
// then any pointer or reference that it is read through. It needs IR that was annotated with entries.
func Entries(o *alias.Object) (entries []*ir.Node) {
	if o.InRegister() && o.Decl.Meta.Get(ir.MetaVariable) != nil {
		entries = append(entries, annotate.MemberAt(o.Decl.Meta.Get(ir.MetaVariable), o.Intrinsics[0].ObjID()))
	}
	for _, v := range o.Intrinsics {
		if entry := v.Meta.Get(ir.MetaVariable); entry != nil && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Quote returns a name as diagnostics show it.
func Quote(name string) string {
	if name == "" {
		return "another pointer"
	}
	return fmt.Sprintf("'%s'", name)
}
