// Package sanitize instruments IR for -fsanitize=restrict and
// -fsanitize=alias-scopes, and builds the run-time library that both use.
//
// A module goes through three steps:
//
//	marks.go      the dialect becomes marks: where a restrict pointer is declared,
//	              assigned and read, and where its block ends
//	inline.go     stack slots become registers, and accessors are inlined
//	function.go   marks, accesses and calls become calls of the library
//
// The last step gives every pointer an origin (origins.go, calls.go), and
// checks a loop's accesses together where it can (loops.go, affine.go). What it
// returns holds no restrict fact, so that LLVM cannot act on a broken promise.
// runtime/rsan.h describes the other half.
package sanitize

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fullrestrict/internal/annotate"
	"fullrestrict/ir"
)

// An input is a kind of IR to check.
type input uint8

const (
	dialect input = iota // clang's unoptimised IR, whose restrict pointers are checked
	lowered              // our own output, whose facts are checked
	stockIR              // anyone's IR: every fact, and the lifetimes of allocas
)

// Restrict instruments clang's unoptimised IR, with debug types, for
// -fsanitize=restrict. For types, see [annotate.Options].
func Restrict(name string, text []byte, types func(externs []string) ([]byte, error)) ([]byte, error) {
	return run(name, text, dialect, func(m *ir.Module) (annotate.Result, error) {
		return annotate.Module(m, annotate.Options{Entries: true, Types: types})
	})
}

// Scopes instruments IR for -fsanitize=alias-scopes. If it is the compiler's
// own output, its private stack slots go unchecked, since LLVM removes them first.
func Scopes(name string, text []byte, ours bool) ([]byte, error) {
	kind := stockIR
	if ours {
		kind = lowered
	}
	return run(name, text, kind, func(*ir.Module) (annotate.Result, error) { return nil, nil })
}

// A program is a module being instrumented.
type program struct {
	*abi
	*constants
	m            *ir.Module
	input        input
	functions    map[*ir.Func]*function // those that are instrumented
	marks        map[*ir.Value]*mark
	marker       *ir.Func
	initialisers map[*ir.Value]bool
}

var supported = regexp.MustCompile(`^$|^(x86_64|aarch64|riscv64)-.*linux`)

// mathFunction matches the functions of math.h that take and return only numbers.
var mathFunction = regexp.MustCompile(`^(a?(sin|cos|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|floor|` +
	`fma|fmax|fmin|fmod|hypot|ldexp|l?l?rint|l?l?round|log(2|10|1p|b)?|nearbyint|pow|remainder|sqrt|trunc)[fl]?$`)

func run(name string, text []byte, kind input, prepare func(*ir.Module) (annotate.Result, error)) (out []byte, err error) {
	defer func() {
		if r := recover(); r != nil {
			out, err = nil, fmt.Errorf("internal error in the sanitizer: %v", r)
		}
	}()
	m, err := ir.Parse(name, text)
	if err != nil {
		return nil, err
	}
	if m.Global("__rsan_hot") != nil {
		return text, nil // a later step of a build that has checks already, as under -save-temps
	}
	if !supported.MatchString(m.Triple) || m.Layout.PointerSize() != 8 {
		return nil, errors.New("the restrict sanitizer needs a 64-bit Linux target, not " + m.Triple)
	}
	if err := m.Load(); err != nil {
		return nil, err
	}
	if kind == stockIR {
		if slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return g.Intrinsic.IsDialect() }) {
			return nil, errors.New("the module is in the full-restrict dialect; lower it first, with fullrestrict opt --passes=default")
		}
		if err := m.Verify(); err != nil {
			return nil, err
		}
	}
	variables, err := prepare(m)
	if err != nil {
		return nil, err
	}
	p := &program{abi: newABI(m), constants: newConstants(m), m: m, input: kind,
		functions: map[*ir.Func]*function{}, marks: map[*ir.Value]*mark{}, initialisers: map[*ir.Value]bool{}}
	if err := p.instrument(variables); err != nil {
		return nil, err
	}
	if err := m.Verify(); err != nil {
		return nil, fmt.Errorf("internal error in the sanitizer: %w", err)
	}
	return m.Bytes(), m.Err()
}

func (p *program) instrument(variables annotate.Result) error {
	var defined, checked []*function
	early := resolvers(p.m)
	for _, f := range p.m.Funcs {
		if f.Loaded() {
			fn := &function{program: p, Func: f, origins: map[originKey]*ir.Value{}, escaped: map[*ir.Value]bool{}}
			if defined = append(defined, fn); !optsOut(f) && !early[f.Global] {
				p.functions[f], checked = fn, append(checked, fn)
			}
		}
	}
	p.marker = p.m.Declare("rsan.mark", p.m.FuncOf(ir.Void, true), "")
	if p.input == dialect {
		for _, fn := range checked {
			fn.small = isSmall(fn.Func)
			fn.findInitialisers()
			fn.markDialect(variables[fn.Func])
		}
		for _, fn := range defined {
			fn.removeDialect()
		}
	}
	if err := p.simplify(checked); err != nil {
		return err
	}
	for _, fn := range checked {
		fn.instrument()
	}
	for _, fn := range defined {
		fn.dropFacts()
	}
	for _, f := range p.m.Funcs {
		if f == p.marker || f.Intrinsic.IsDialect() {
			f.Remove()
		}
	}
	return nil
}

// optsOut reports whether a function stays as it is, and so counts as code out of sight.
func optsOut(f *ir.Func) bool {
	// A coroutine may go on in another thread, and a library function's wrapper is checked at its calls.
	return f.Attributes().Has("disable_sanitizer_instrumentation", "naked", "presplitcoroutine", `"coroutine.presplit"`) ||
		isWrapper(f) && library[strings.TrimSuffix(f.Name, ".inline")] != nil
}

// resolvers returns the functions that pick an ifunc's target. They run before thread-local storage exists.
func resolvers(m *ir.Module) map[*ir.Global]bool {
	found := map[*ir.Global]bool{}
	for _, g := range m.Globals {
		if g.Is("ifunc") {
			for resolver := range m.Mentions(g) {
				found[resolver] = true
			}
		}
	}
	return found
}
