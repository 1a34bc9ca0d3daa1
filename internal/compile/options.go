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
	// Dialect stops after annotate (-ffull-restrict-ir).
	Dialect bool
}
