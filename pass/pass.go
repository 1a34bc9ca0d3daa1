// Package pass holds the passes that take IR from restrict qualifiers, through
// the full-restrict dialect, to metadata that stock LLVM acts on.
//
// [Run] with the name [Default] is the compiler's pipeline. It changes only
// what restrict facts need, and puts back, as it was read, every function in
// which they bought nothing. A pass that is named on its own acts wherever it can.
package pass

import (
	"fmt"
	"slices"
	"time"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// Default names the compiler's pipeline.
const Default = "default"

// A Pass is one step that [Run] can take.
type Pass struct {
	Name    string
	Summary string
	// A pass has one of these: function runs on each function at work, callees first.
	function func(*unit, *ir.Func)
	module   func(*unit) error
}

var passes = []Pass{
	{Name: "annotate", Summary: "turn restrict in clang's debug types into the dialect's intrinsics", module: annotateModule},
	{Name: "sroa", Summary: "move variables from the stack to registers", function: sroa},
	{Name: "simplify", Summary: "fold constants and branches, and remove dead code", function: func(_ *unit, f *ir.Func) { simplify(f) }},
	{Name: "parameters", Summary: "drop the noalias attribute of a parameter that gets a new value", function: parameters},
	{Name: "inline", Summary: "inline accessors and small helpers, each with fresh scopes", module: inlineModule},
	{Name: "connect-decl", Summary: "move a pointer from the unknown scope to its declaration, once that is in sight", function: func(_ *unit, f *ir.Func) { connectDecl(f) }},
	{Name: "convert", Summary: "move restrict off the computation path, to ptr_provenance", function: func(_ *unit, f *ir.Func) { convert(f) }},
	{Name: "unroll", Summary: "unroll short constant loops, with fresh scopes in each copy", function: unroll},
	{Name: "repair", Summary: "drop the noalias attributes of a small function that may be inlined into a loop", function: repairEarly},
	{Name: "forward", Summary: "use facts directly: forward stores and copies, drop repeated accesses, group stores", function: forward},
	{Name: "lower", Summary: "turn the dialect into stock scoped metadata, and guard the scopes that repeat", module: lowerModule},
	{Name: "lint", Summary: "report misplaced lifetime markers, double starts and dead accesses", module: lintModule},
}

// pipeline is what [Default] stands for. Inline cleans up after itself with connect-decl, sroa and simplify.
var pipeline = []string{"annotate", "sroa", "simplify", "parameters", "inline", "connect-decl", "convert", "unroll", "repair", "forward", "lower"}

// order lists why the pipeline is in its order. A test checks it.
var order = []struct{ before, after, why string }{
	{"annotate", "sroa", "debug types describe stack slots"},
	{"sroa", "parameters", "assignments are plain only in registers"},
	{"parameters", "inline", "an inlined decl must know whether clang trusts it"},
	{"inline", "connect-decl", "an accessor's pointer meets its declaration only in the caller"},
	{"inline", "unroll", "a trip count may be an argument"},
	{"unroll", "forward", "forward does not cross back edges"},
	{"unroll", "repair", "a short loop is no reason to keep an attribute"},
	{"repair", "forward", "forward leaves to LLVM what an attribute tells it"},
	{"convert", "lower", "what is left on the computation path would block LLVM"},
	{"forward", "lower", "lower erases the facts"},
}

// All returns every pass.
func All() []Pass { return slices.Clone(passes) }

// Pipeline returns the names of the passes that [Default] stands for.
func Pipeline() []string { return slices.Clone(pipeline) }

// A Fault is a known way to be wrong. Tests switch one on to show that they would notice it.
type Fault string

// The faults.
const (
	NoRepeatGuard Fault = "no-repeat-guard" // lower a scope that repeats like any other
	NoEscapes     Fault = "no-escapes"      // assume that no restrict pointer escapes
)

// Options adjusts [Run].
type Options struct {
	// LTO says that functions may be inlined into other modules.
	LTO bool
	// Size keeps code from growing, as -Os does.
	Size bool
	// NoNoaliasArguments replaces every noalias attribute that came from restrict with scopes.
	NoNoaliasArguments bool
	// Force makes [Default] transform every function, with restrict or without.
	Force bool
	// Check makes lower state as metadata also the facts that forward would
	// act on, for a sanitizer to check. The result is not safe to optimise.
	Check bool
	Fault Fault

	// Entries makes annotate tie each intrinsic to its debug entry: see [ir.MetaVariable].
	Entries bool
	// Types, if set, supplies the types that the debug info leaves out, as IR in
	// which __fullrestrict_extern_<i> points to the type of externs[i].
	Types func(externs []string) ([]byte, error)

	// Verify checks the functions at work after every pass, not only after the last.
	Verify bool
	// Only, if set, picks the functions in which facts may be used.
	Only func(*ir.Func) bool
	// Allow, if set, is asked before each fact is used, in a fixed order.
	Allow func(Fact) bool
	// Report, if set, is given each finding of the lint pass.
	Report func(Finding)
	// After, if set, is called after each pass with the functions at work.
	After func(pass string, elapsed time.Duration, funcs []*ir.Func)
}

// A Use is a way to put a fact to work.
type Use string

// The uses.
const (
	AsMetadata  Use = "metadata"  // the scope cannot repeat
	AsGuarded   Use = "guarded"   // metadata, and a barrier where the scope starts
	AsInvariant Use = "invariant" // metadata for an address that a loop does not change
	Directly    Use = "direct"    // an access was removed or moved
)

// A Fact says that two instructions are apart. It may stand for many like pairs.
type Fact struct {
	X, Y *ir.Value
	// Objects holds the restrict pointers that it relies on.
	Objects []*alias.Object
	Use     Use
	// Known is set if LLVM would have found it unaided.
	Known bool
}

// Run runs the named passes on a module, and reports whether it changed anything.
func Run(m *ir.Module, names []string, opts Options) (changed bool, err error) {
	for _, name := range names {
		if name != Default && !slices.ContainsFunc(passes, func(p Pass) bool { return p.Name == name }) {
			return false, fmt.Errorf("there is no pass named %q", name)
		}
	}
	for _, name := range names {
		steps := []string{name}
		if name == Default {
			steps = pipeline
		}
		u := newUnit(m, opts, name == Default && !opts.Force)
		if err := u.run(steps); err != nil {
			return false, err
		}
		changed = u.finish() || changed
	}
	return changed, m.Verify()
}

func (u *unit) run(names []string) error {
	if err := u.start(); err != nil {
		return err
	}
	for _, name := range names {
		begin := time.Now()
		if err := u.runPass(passes[slices.IndexFunc(passes, func(p Pass) bool { return p.Name == name })]); err != nil {
			return err
		}
		elapsed := time.Since(begin)
		for i := 0; u.Verify && i < len(u.work); i++ {
			if err := u.work[i].Verify(); err != nil {
				return fmt.Errorf("after %s: %w", name, err)
			}
		}
		if u.After != nil {
			u.After(name, elapsed, u.work)
		}
	}
	return nil
}

// runPass turns a panic into an error that names the pass and the function.
func (u *unit) runPass(p Pass) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = &Crash{Pass: p.Name, Func: u.current, Cause: fmt.Sprint(r), Stack: stack()}
		}
	}()
	if p.module != nil {
		return p.module(u)
	}
	u.each(p.function)
	return nil
}
