package alias

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

// A usage says what a function does with a pointer.
type usage uint8

const (
	reads usage = 1 << iota
	writes
	captures // it may leave a copy anywhere, or return one
)

// A summary is what a function does to the memory of its callers.
type summary struct {
	opaque, clobbers bool    // as in Effects
	params           []usage // by position
	rest             usage   // of the parameters after those
	globals          []globalUse
}

type globalUse struct {
	addr *ir.Value // nil for errno
	use  usage
}

func (s *summary) param(i int) usage {
	if i < len(s.params) {
		return s.params[i]
	}
	return s.rest
}

var unknownBody = &summary{opaque: true, clobbers: true, rest: reads | writes | captures}

// Calls works out, and remembers, what the functions of a module do to memory.
// It looks only into bodies that are loaded.
type Calls struct{ bodies map[*ir.Func]*summary }

// NewCalls returns a Calls that knows nothing yet.
func NewCalls() *Calls { return &Calls{map[*ir.Func]*summary{}} }

func (c *Calls) summary(call *ir.Value) *summary {
	m, f := call.Block.Func.Module, call.CalledFunc()
	attrs := m.CallAttrs(call)
	if f != nil && f.Elem == m.Signature(call) && len(call.Call.Bundles) == 0 {
		if f.Loaded() && !f.Interposable() && !f.Elem.Variadic && !attrs.Has("naked", "returns_twice") {
			if s := c.body(f); !s.opaque {
				return s
			}
		} else if s := libraryFunction(f); s != nil && !f.Defined() && !attrs.Has("nobuiltin", `"no-builtins"`, `"no-builtin-`+f.Name+`"`) {
			if s.globals == nil || !touchesNothing(attrs) {
				return s
			}
		}
	}
	return fromAttributes(call, attrs)
}

func touchesNothing(attrs ir.Attrs) bool {
	return attrs.Has("readnone") || attrs.Get("memory") == "none"
}

// fromAttributes trusts a call's attributes to say that it writes nothing, and an intrinsic's to say what it touches.
func fromAttributes(call *ir.Value, attrs ir.Attrs) *summary {
	memory := attrs.Get("memory")
	asm := call.Callee().Op == ir.OpAsm
	if asm && strings.Contains(call.Callee().Text, "sideeffect") {
		return unknownBody
	}
	readOnly := attrs.Has("readonly") || memory != "" && !strings.Contains(memory, "write")
	switch {
	case touchesNothing(attrs):
		return &summary{rest: captures}
	case call.IsIntrinsic() && !attrs.Has("convergent") && onlyArguments(attrs):
		if attrs.Has("inaccessiblememonly") || memory != "" && !strings.Contains(memory, "argmem") {
			return &summary{rest: captures}
		}
		if readOnly {
			return &summary{rest: reads | captures}
		}
		return &summary{rest: reads | writes | captures}
	case readOnly:
		return &summary{opaque: true, rest: reads | captures}
	}
	return unknownBody
}

// onlyArguments reports whether a function touches no memory that the program can name, but through its arguments.
func onlyArguments(attrs ir.Attrs) bool {
	for part := range strings.SplitSeq(attrs.Get("memory"), ", ") {
		if !strings.HasPrefix(part, "argmem:") && !strings.HasPrefix(part, "inaccessiblemem:") {
			return attrs.Has("argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly")
		}
	}
	return true
}

// mathFunctions touch no memory but errno. Each also comes with the suffixes f and l.
var mathFunctions = strings.Fields(`acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2
	expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround nearbyint
	nextafter pow remainder rint round scalbn sin sinh sqrt tan tanh tgamma trunc`)

// libraryFunction returns the summary of a function of the C library that cannot synchronise, or nil.
func libraryFunction(f *ir.Func) *summary {
	name, params := f.Name, f.Elem.Fields
	if len(params) == 0 || f.Elem.Variadic || f.Result() == ir.Void {
		return nil // a program's own function of the same name
	}
	switch name {
	case "strlen", "strnlen", "strcmp", "strncmp", "memcmp", "bcmp":
		return &summary{rest: reads}
	case "__memcpy_chk", "__memmove_chk", "__memset_chk":
		return &summary{params: []usage{writes | captures}, rest: reads}
	case "memchr", "strchr", "strrchr":
		return &summary{rest: reads | captures}
	}
	if params[0].Kind != ir.KindFloat || slices.ContainsFunc(params, (*ir.Type).HoldsPointer) {
		return nil
	}
	if slices.Contains(mathFunctions, name) || strings.ContainsAny(name[len(name)-1:], "fl") && slices.Contains(mathFunctions, name[:len(name)-1]) {
		return &summary{globals: []globalUse{{nil, writes}}}
	}
	return nil
}

// maxGlobals bounds the variables that a summary lists.
const maxGlobals = 8

// body summarises a function that reaches memory only through its parameters, its stack and named variables.
func (c *Calls) body(f *ir.Func) *summary {
	if s := c.bodies[f]; s != nil {
		return s
	}
	c.bodies[f] = unknownBody // for recursion, and if it gives up
	s := &summary{params: make([]usage, len(f.Params))}
	for v := range f.Instrs() {
		e := c.Effects(v)
		if e.Opaque || v.IsVolatile() {
			return unknownBody
		}
		for _, x := range e.Accesses {
			if !s.add(f, x) {
				return unknownBody
			}
		}
	}
	for i, param := range f.Params {
		if len(c.escapes(param)) > 0 {
			s.params[i] |= captures
		}
	}
	c.bodies[f] = s
	return s
}

func (s *summary) add(f *ir.Func, x Access) bool {
	var use usage
	if x.Read {
		use |= reads
	}
	if x.Write {
		use |= writes
	}
	bases := []*ir.Value{nil}
	if x.Addr != nil {
		bases = roots(x.Addr)
	}
	for _, base := range bases {
		switch {
		case base == nil || isVariable(base) && base.Op == ir.OpGlobal:
			i := slices.IndexFunc(s.globals, func(g globalUse) bool { return g.addr == base })
			if i < 0 {
				i, s.globals = len(s.globals), append(s.globals, globalUse{addr: base})
			}
			s.globals[i].use |= use
		case base.Op == ir.OpParam:
			s.params[slices.Index(f.Params, base)] |= use
		case base.Op != ir.OpAlloca:
			return false
		}
	}
	return len(s.globals) <= maxGlobals
}
