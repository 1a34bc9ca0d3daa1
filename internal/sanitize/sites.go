package sanitize

import (
	"fmt"
	"path/filepath"
	"sort"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"fullrestrict/ir"
)

// The flags of a site; runtime/rsan.h says what they mean.
const (
	siteWrite = 1 << iota
	siteNamed
	siteField
	siteSmall
	siteOwn
	sitePointer
	siteFree
	siteLifetime

	framePromises  = 1
	frameLifetimes = 2
)

// A place is where something stands in the source, or failing that in the IR.
type place struct {
	file, function string
	line, column   int
}

// A site is what the library knows of an access, a declaration or a function.
type site struct {
	place
	name         string
	table        *ir.Value // its Facts, or the fields of a pointer's holder
	size, offset int64
	flags        int
}

// constants adds the read-only data of a module's checks, each item once.
type constants struct {
	m         *ir.Module
	known     map[string]*ir.Value
	functions map[string]string // demangled names
	lines     []int             // where each line of the module's text starts
}

func newConstants(m *ir.Module) *constants {
	return &constants{m: m, known: map[string]*ir.Value{}, functions: map[string]string{}}
}

// add returns the address of a constant, as an i64.
func (c *constants) add(t *ir.Type, initialiser string) *ir.Value {
	v := c.known[initialiser]
	if v == nil {
		align := ", align 8"
		if t.Elem == ir.I8 {
			align = ", align 1"
		}
		g := c.m.AddVariable(fmt.Sprint("rsan.", len(c.known)), "private constant", t, initialiser+align)
		v = c.m.Const(ir.I64, fmt.Sprintf("ptrtoint (%s %s to i64)", g.Type, g.Text))
		c.known[initialiser] = v
	}
	return v
}

func (c *constants) text(s string) *ir.Value {
	return c.add(c.m.ArrayOf(int64(len(s)+1), ir.I8), "c"+ir.Quote(s+"\x00"))
}

// record returns the address of a struct of constant integers.
func (c *constants) record(fields ...*ir.Value) *ir.Value {
	types, texts := make([]*ir.Type, len(fields)), make([]string, len(fields))
	for i, field := range fields {
		types[i], texts[i] = field.Type, field.Type.String()+" "+field.Text
	}
	return c.add(c.m.StructOf(false, types...), "{ "+strings.Join(texts, ", ")+" }")
}

func (c *constants) u32(n int64) *ir.Value { return c.m.Int(ir.I32, n) }

func (c *constants) site(s site) *ir.Value {
	name, table := c.m.Int(ir.I64, 0), c.m.Int(ir.I64, 0)
	if s.name != "" {
		name = c.text(s.name)
	}
	if s.table != nil {
		table = s.table
	}
	return c.record(c.text(s.file), c.text(s.function), name, table,
		c.u32(int64(s.line)), c.u32(int64(s.column)), c.u32(s.size), c.u32(int64(s.flags)), c.u32(s.offset))
}

// placeOf returns the place of an instruction of f.
func (c *constants) placeOf(f *ir.Func, v *ir.Value) place {
	loc := v.Loc()
	if loc == nil {
		return c.placeAt(f, f.Subprogram(), v.Pos)
	}
	// An access in a library's always-inline wrapper belongs to the line that called it.
	for loc.Ref("inlinedAt") != nil && strings.Contains(subprogramOf(loc).Get("flags").Text, "DIFlagArtificial") {
		loc = loc.Ref("inlinedAt")
	}
	return c.placeAt(f, loc, v.Pos)
}

// placeAt returns the place of a debug node, or if it is nil, of a position in the module's text.
func (c *constants) placeAt(f *ir.Func, node *ir.Node, pos ir.Pos) place {
	if node != nil {
		l, sub := node.Location(), subprogramOf(node)
		name := sub.Get("linkageName").Str()
		if name == "" {
			name = sub.Get("name").Str()
		}
		// Clang moves the part of a path that it shares with the working directory out of the name.
		if unit := c.m.Named("llvm.dbg.cu").At(0).Node; !filepath.IsAbs(l.File) && l.Directory != unit.Location().Directory {
			l.File = filepath.Join(l.Directory, l.File)
		}
		return place{l.File, c.demangled(name), l.Line, l.Column}
	}
	if c.lines == nil {
		offset := 0
		for line := range strings.Lines(c.m.Source()) {
			c.lines, offset = append(c.lines, offset), offset+len(line)
		}
	}
	if pos == 0 {
		pos = f.Pos
	}
	line := sort.SearchInts(c.lines, int(pos))
	return place{c.m.Name, c.demangled(ir.Unquote(f.Name)), line, int(pos) - c.lines[line-1]}
}

func (c *constants) demangled(symbol string) string {
	name, ok := c.functions[symbol]
	if !ok {
		name = demangle.Filter(symbol, demangle.NoParams)
		c.functions[symbol] = name
	}
	return name
}

// subprogramOf returns the function that a debug node lies in, or nil.
func subprogramOf(node *ir.Node) *ir.Node {
	for hops := 0; node != nil && hops < ir.MaxNesting; node, hops = node.Ref("scope"), hops+1 {
		if node.Kind() == "DISubprogram" {
			return node
		}
	}
	return nil
}
