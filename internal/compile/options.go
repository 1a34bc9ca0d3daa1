// Package compile is the step between clang's two halves: it takes the
// unoptimised IR of one file and returns the IR for the back end.
package compile

// Options says how one file is being built.
type Options struct {
	// LTO is set when functions of this file may be inlined into other files.
	LTO bool
	// Size is set at -Os and -Oz.
	Size bool
	// NoNoaliasArguments replaces every noalias attribute that came from
	// restrict with scopes (-fno-noalias-arguments).
	NoNoaliasArguments bool
	// Force transforms every function, with restrict or without (-ffull-restrict-force).
	Force bool
	// Fault names a known way to be wrong (-ffull-restrict-fault=), for testing the tests.
	Fault string
	// Check states every fact as metadata, for -fsanitize=alias-scopes.
	Check bool
	// Dialect stops after annotate (-ffull-restrict-ir).
	Dialect bool
	// Types, if not nil, supplies types that the debug info leaves out. It
	// costs a run of the front end, so call it at most once, and only on
	// meeting a declared-only class or an external global. It returns the IR
	// of the same source with every class described, followed by a global
	// __fullrestrict_extern_<i> that points to the type of the symbol
	// externs[i], for each one that can be named.
	Types func(externs []string) ([]byte, error)
}
