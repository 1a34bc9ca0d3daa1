package ir

// A Location is a place in the source program. The zero Location is nowhere.
type Location struct {
	File      string // as the compiler was given it
	Directory string // what a relative File is relative to
	Line      int
	Column    int // 0 if it is not known
}

// Location returns the place of a debug node: a DILocation, a variable, a
// member, a type or a subprogram.
func (n *Node) Location() Location {
	file := n.Ref("file")
	for scope, hops := n.Ref("scope"), 0; file == nil && scope != nil && hops < MaxNesting; scope, hops = scope.Ref("scope"), hops+1 {
		file = scope.Ref("file")
	}
	return Location{
		File:      file.Get("filename").Str(),
		Directory: file.Get("directory").Str(),
		Line:      int(n.Get("line").Int()),
		Column:    int(n.Get("column").Int()),
	}
}

// Loc returns the DILocation of an instruction, or nil.
func (v *Value) Loc() *Node { return v.Meta.Get("dbg") }

// Subprogram returns the DISubprogram of f, or nil.
func (f *Func) Subprogram() *Node { return f.Meta.Get("dbg") }

// NewDebugValue returns a debug record, in no block yet, which says that the
// variable of another record now has the given value. It is spelled like that record.
func (f *Func) NewDebugValue(like, value *Value, expression *Node) *Value {
	v := f.NewValue(OpDebug, Void, value, like.Args[1], expression.Operand())
	v.Text = "value"
	v.Meta.Set("dbg", like.Loc())
	if like.Call != nil {
		m := f.Module
		m.Declare("llvm.dbg.value", m.FuncOf(Void, false, Metadata, Metadata, Metadata), "")
		v.Call = &Call{}
	}
	return v
}
