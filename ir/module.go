package ir

import (
	"iter"
	"strconv"
	"strings"
)

// A Module is one file of IR.
type Module struct {
	// Name is the file's name in errors.
	Name   string
	Triple string
	Layout *Layout
	// TypedPointers is set if no pointer is spelled ptr. Otherwise T* is read as ptr.
	TypedPointers bool
	// Globals holds the variables, functions and aliases in the order of the text.
	Globals []*Global
	Funcs   []*Func

	src       string
	globals   map[string]*Global
	types     map[string]*Type
	pointers  map[*Type]*Type
	typeBytes int // the length of all types' texts
	structs   []*Type
	constants map[constKey]*Value
	groups    map[string]string // attribute groups, by number
	attrs     map[string]Attrs
	// addressed holds, for each function, the labels that a blockaddress names.
	addressed map[string]map[string]bool
	metadata
	extra []string // lines added by AddText
	err   error    // the first fault met in a metadata node
}

// A Global is a variable, a function, an alias or an ifunc.
type Global struct {
	Name string // without the @, in quotes if it needs them
	Pos  Pos
	// Value is the global's address.
	Value *Value
	// Prefix holds the keywords before the type, from the linkage on, as written.
	Prefix string
	// Elem is the type of the variable or the function.
	Elem *Type
	Meta Attachments
	// Func is set for a function.
	Func *Func
	// Intrinsic is set for the intrinsics that passes know.
	Intrinsic Intrinsic

	start, end int  // its text; empty for a new global
	declared   bool // false while it has only been mentioned
	rewritten  bool // print it from its fields, not its text
	removed    bool
}

// Is reports whether a keyword, such as internal, constant or alias, precedes g's type.
func (g *Global) Is(keyword string) bool { return hasWord(g.Prefix, keyword) }

// Local reports whether other files cannot name g.
func (g *Global) Local() bool { return g.Is("internal") || g.Is("private") }

// IsVariable reports whether g names storage of its own.
func (g *Global) IsVariable() bool { return g.Func == nil && (g.Is("global") || g.Is("constant")) }

// Interposable reports whether the linker or the loader may put a different
// definition in the place of f's.
func (f *Func) Interposable() bool {
	if f.Is("weak") || f.Is("linkonce") || f.Is("extern_weak") || f.Is("common") {
		return true
	}
	preemptible := !f.Local() && !f.Is("dso_local") && !f.Is("hidden") && !f.Is("protected")
	return preemptible && f.Module.Flag("SemanticInterposition") != 0
}

// Flag returns the value of an integer module flag, or 0.
func (m *Module) Flag(name string) int64 {
	for _, flag := range m.Named("llvm.module.flags").Fields() {
		if flag.Node.At(1).Str() == name {
			return flag.Node.At(2).Int()
		}
	}
	return 0
}

// Source returns the text that m was read from.
func (m *Module) Source() string { return m.src }

// Structs returns the named struct types.
func (m *Module) Structs() []*Type { return m.structs }

// Global returns the global of the given name, or nil.
func (m *Module) Global(name string) *Global {
	if g := m.globals[name]; g != nil && g.declared && !g.removed {
		return g
	}
	return nil
}

// Func returns the function of the given name, or nil.
func (m *Module) Func(name string) *Func {
	if g := m.Global(name); g != nil {
		return g.Func
	}
	return nil
}

// mention returns the global of the given name, which may be declared later.
func (m *Module) mention(name string) *Global {
	g := m.globals[name]
	if g == nil {
		g = &Global{Name: name, Intrinsic: intrinsicNamed(name)}
		g.Value = &Value{Op: OpGlobal, Global: g, Text: "@" + name}
		m.globals[name] = g
	}
	return g
}

// Declare returns the function of the given name and type, and declares it
// with the given attributes if m lacks it. If the name is taken by a function
// of another type, as an intrinsic with a stale suffix may be, it adds a number.
func (m *Module) Declare(name string, sig *Type, attrs string) *Func {
	g := m.mention(name)
	for n := 1; g.declared && g.Elem != sig; n++ {
		g = m.mention(name + "." + strconv.Itoa(n))
	}
	if g.removed = false; g.declared {
		return g.Func
	}
	g.declared, g.rewritten, g.Elem = true, true, sig
	g.Value.Type = m.PointerIn(sig, m.Layout.ProgramSpace)
	f := &Func{Global: g, Module: m, Attrs: attrs}
	for _, t := range sig.Fields {
		f.Params = append(f.Params, f.NewValue(OpParam, t))
	}
	g.Func = f
	m.Globals, m.Funcs = append(m.Globals, g), append(m.Funcs, f)
	return f
}

// AddVariable adds the line "@name = prefix type rest", where prefix ends in
// global or constant and rest starts with the initialiser, if there is one.
// It returns the variable's address. The name must be new.
func (m *Module) AddVariable(name, prefix string, t *Type, rest string) *Value {
	g := m.mention(name)
	g.declared, g.Prefix, g.Elem, g.Value.Type = true, prefix, t, m.PointerTo(t)
	m.Globals = append(m.Globals, g)
	m.AddText("@" + name + " = " + prefix + " " + t.text + " " + rest)
	return g.Value
}

// AddText adds top-level text, which is printed as it is and never parsed.
func (m *Module) AddText(text string) { m.extra = append(m.extra, text) }

// Remove leaves g out of the printed module. Nothing may mention it.
func (g *Global) Remove() { g.removed = true }

// Mentions yields each global that the text of g names, once for each time,
// with the offset of its @ in the module's text. It parses nothing.
func (m *Module) Mentions(g *Global) iter.Seq2[*Global, int] {
	return func(yield func(*Global, int) bool) {
		self := true
		for i := g.start; ; {
			n := strings.IndexByte(m.src[i:g.end], '@')
			if n < 0 {
				return
			}
			at := i + n
			i = nameEnd(m.src[:g.end], at+1)
			name := m.src[at+1 : i]
			if name == "" && i < g.end && m.src[i] == '"' {
				name = plainName(m.src[i : i+strings.IndexByte(m.src[i+1:g.end], '"')+2])
			}
			if other := m.Global(name); other == g && self {
				self = false
			} else if other != nil && !yield(other, at) {
				return
			}
		}
	}
}

// Load parses every function body and checks the syntax of every metadata node.
func (m *Module) Load() error {
	for _, f := range m.Funcs {
		if err := f.Load(); err != nil {
			return err
		}
	}
	return m.CheckMetadata()
}

// Err returns the first syntax error met while a metadata node was read on
// demand. Such a node reads as empty.
func (m *Module) Err() error { return m.err }
