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
	"path/filepath"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"fullrestrict/alias"
	"fullrestrict/internal/annotate"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/ir"
)

// A Namer names the values of any module that was read from the same text as its own.
type Namer struct {
	// Module is the untouched copy, with every function loaded.
	Module    *ir.Module
	describer *annotate.Describer
	originals map[ir.Pos]*ir.Value
	depth     int
}

// New reads unoptimised IR with debug types. For types, see [annotate.Options].
func New(name, text string, types func([]string) ([]byte, error)) (*Namer, error) {
	m, err := ir.ParseString(name, text)
	if err != nil {
		return nil, err
	}
	n := &Namer{Module: m, describer: annotate.NewDescriber(m, annotate.Options{Types: types}), originals: map[ir.Pos]*ir.Value{}}
	for _, f := range m.Funcs {
		if err := f.Load(); err != nil {
			return nil, err
		}
		for v := range f.Instrs() {
			if v.AddrIndex() >= 0 || v.Op.IsCall() {
				n.originals[v.Pos] = v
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
}

// Access returns what an access touches. If that has no name, neither has the result.
func (n *Namer) Access(x alias.Access) Object {
	original, i := n.originals[x.Instr.Pos], slices.Index(x.Instr.Args, x.Addr)
	if original != nil && original.Op == x.Instr.Op {
		if original.AddrIndex() >= 0 {
			return n.object(original.Block.Func, original.Addr(), true)
		} else if 0 <= i && i < len(original.Args) {
			return n.object(original.Block.Func, original.Args[i], false)
		}
	}
	if x.Addr != nil && alias.Base(x.Addr).Op == ir.OpGlobal {
		return n.object(nil, n.Module.Global(alias.Base(x.Addr).Global.Name).Value, false)
	}
	return Object{}
}

// Pointer returns the pointer that a load reads, a call returns or a parameter of f is, or nil.
func (n *Namer) Pointer(f *ir.Func, v *ir.Value) *Object {
	if i := slices.Index(f.Params, v); i >= 0 {
		f = n.Module.Func(f.Name)
		for _, u := range f.Params[i].Uses() {
			if u.Index == 0 && u.User.Op == ir.OpStore {
				o := n.object(f, u.User.Addr(), true)
				return named(&o)
			}
		}
	}
	if original := n.originals[v.Pos]; original != nil && original.Op == v.Op {
		return n.pointer(original.Block.Func, original)
	}
	return nil
}

// Variable returns the pointer variable that holds a value in one inlined frame, or nil. A nil frame is the function's own.
func (n *Namer) Variable(v *ir.Value, frame *ir.Node) *Object {
	for _, u := range slices.Backward(v.Uses()) {
		if record := u.User; record.Op == ir.OpDebug && record.Text == "value" && record.Loc().Ref("inlinedAt") == frame {
			entry := n.Module.NodeAt(int(record.Args[1].Node.Pos()))
			if strings.HasSuffix(kindOf(entry), "pointer_type") && entry.Get("line").Int() > 0 {
				return &Object{Name: entry.Get("name").Str(), Entry: entry, Whole: true, Restrict: annotate.DeclaresRestrict(entry)}
			}
		}
	}
	return nil
}

func named(o *Object) *Object {
	if o.Name == "" {
		return nil
	}
	return o
}

// maxDepth bounds the pointers and calls that one name is followed through.
const maxDepth = 12

func (n *Namer) pointer(f *ir.Func, v *ir.Value) *Object {
	if n.depth >= maxDepth {
		return nil
	}
	n.depth++
	defer func() { n.depth-- }()
	switch {
	case v.Op == ir.OpLoad:
		o := n.object(f, v.Addr(), true)
		if name, found := strings.CutPrefix(o.Name, "*"); found {
			o.Name = name + "[]"
		}
		return named(&o)
	case v.Op == ir.OpPhi:
		return n.object(f, v.Args[0], false).Via
	case v.Op == ir.OpSelect:
		return n.object(f, v.Args[1], false).Via
	case v.Op.IsCall() && v.CalledFunc() != nil:
		return n.result(f, v)
	}
	return nil
}

// result names what a call returns. For an accessor that is the member which
// it reads, under the name of the object that it is called on.
func (n *Namer) result(f *ir.Func, call *ir.Value) *Object {
	callee := call.CalledFunc()
	o := Object{Name: cmp.Or(callee.Subprogram().Get("name").Str(), Function(callee)) + "()"}
	for v := range callee.Instrs() {
		if v.Op != ir.OpRet || len(v.Args) == 0 || len(call.CallArgs()) == 0 {
			continue
		}
		if inner := n.object(callee, v.Args[0], false).Via; inner != nil && inner.Holder != "" && call.Args[0].Type.IsPointer() {
			if holder := n.object(f, call.Args[0], false); holder.Name != "" {
				o = *inner
				o.Name, o.Holder, o.Via = holder.Name, strings.TrimPrefix(holder.Name, "*"), holder.Via
			}
		}
	}
	return &o
}

func (n *Namer) object(f *ir.Func, addr *ir.Value, scalar bool) (o Object) {
	path := n.describer.Path(cmp.Or(f, n.Module.Funcs[0]), addr, scalar)
	separator := "."
	switch base := path.Base; {
	case path.Variable != nil:
		o = Object{Name: path.Variable.Get("name").Str(), Entry: path.Variable, Whole: true}
	case base.Op == ir.OpGlobal:
		o = Object{Name: demangle.Filter(ir.Unquote(base.Global.Name)), Symbol: ir.Unquote(base.Global.Name)}
	case base.IsIntrinsic() && len(base.CallArgs()) > 0 && base.Args[0].Type.IsPointer(): // the address of a thread's variable
		o = n.object(f, base.Args[0], scalar && len(path.Steps) == 0)
	default:
		if o.Via = n.pointer(f, base); o.Via == nil {
			return o
		}
		if o.Name, o.Entry = o.Via.Name, o.Via.Entry; path.Indexed || base.Op.IsCall() {
			o.Name += "[]"
		} else if !o.Via.Whole || !strings.HasSuffix(kindOf(o.Entry), "reference_type") {
			o.Name, separator = "*"+o.Name, "->"
		}
	}
	for _, member := range path.Steps {
		if o.Whole = member != nil; member == nil {
			o.Name, separator = o.Name+"[]", "."
			continue
		}
		if o.Holder, o.Entry, o.Symbol = o.Name, member, ""; separator == "->" {
			o.Holder = o.Via.Name
		}
		o.Name, separator = strings.TrimPrefix(o.Holder+separator+member.Get("name").Str(), "this->"), "."
	}
	o.Restrict = path.Restrict
	return o
}

// kindOf returns the tag of an entry's type, without typedefs and qualifiers.
func kindOf(entry *ir.Node) string {
	t := cmp.Or(entry.Ref("type"), entry.Ref("baseType"))
	for slices.Contains([]string{"DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type"}, t.Get("tag").Text) {
		t = t.Ref("baseType")
	}
	return t.Get("tag").Text
}

// Function returns a function's name as the source spells it, without parameters.
func Function(f *ir.Func) string { return demangle.Filter(ir.Unquote(f.Name), demangle.NoParams) }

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

// Place returns where a debug node stands. The path is relative to cwd if it lies below it.
func Place(n *ir.Node, cwd string) diagnostic.Place {
	loc := n.Location()
	if loc.Line == 0 && n.Kind() == "DILocalVariable" { // "this" has no line
		loc = n.Ref("scope").Location()
	}
	if loc.Line == 0 {
		return diagnostic.Place{}
	}
	return diagnostic.Place{File: Path(loc.Directory, loc.File, cwd), Line: loc.Line, Column: loc.Column}
}

// Path returns the path of a file that is named relative to dir: relative to cwd if it lies below it, and else absolute.
func Path(dir, file, cwd string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	if relative, err := filepath.Rel(cwd, file); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return filepath.Clean(file)
}
