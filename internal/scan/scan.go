// Package scan decides, without starting clang, that restrict cannot matter in
// a source file. Most files of a project are such, and then cost no more to
// build than with clang alone.
//
// It does not preprocess. It reads every header that any branch of any #if could
// include, and takes every definition of every macro to be in force. Then it
// follows names. A restrict taints the macro, typedef, member, extern variable
// or unused inline function that holds it, and so does the mention of a tainted
// name. The file matters once code that must be emitted mentions one. Whatever
// is not understood counts as such code.
//
// Two kinds of restrict are passed over: one at the top level of a parameter of
// a mere prototype, which has no meaning, and those in the headers of the C and
// C++ standard libraries, other than <valarray>, which are not read at all.
package scan

import (
	"slices"
	"strings"
)

// A Request describes one compile.
type Request struct {
	// Source is the file's path. If Text is not nil, it is the file's content.
	Source string
	Text   []byte
	CXX    bool
	// Defines are the arguments of -D.
	Defines []string
	// Includes are the arguments of -include and -imacros.
	Includes []string
	// Search lists the include directories in clang's order.
	Search []Directory
}

// A Directory is searched for headers.
type Directory struct {
	Path string
	// QuoteOnly marks an -iquote directory.
	QuoteOnly bool
	// Standard marks one that clang searches without being asked.
	Standard bool
}

// A Verdict says what may be true of a file. What it denies is certain.
type Verdict struct {
	// Matters is set if emitted code may involve restrict.
	Matters bool
	// Externs covers the variables defined elsewhere that may be or hold a restrict pointer.
	Externs Names
	// Records covers the structs and classes that may have a restrict member.
	Records Names
}

// Names is a set of identifiers, or all of them.
type Names struct {
	All  bool
	Some []string
}

// In reports whether one of the names is a word of text, such as a qualified
// name or a type with its template arguments.
func (n Names) In(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
	return n.All || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(n.Some, word) })
}

// Unsure is the verdict on a file that could not be read through.
var Unsure = Verdict{Matters: true, Externs: Names{All: true}, Records: Names{All: true}}

// File scans a source file and its headers.
func File(r Request) Verdict {
	s := newScanner(r)
	if !s.readAll() {
		return Unsure
	}
	a := newAnalysis(s)
	if !a.matters() {
		return Verdict{}
	}
	externs, records := a.hiddenTypes()
	return Verdict{Matters: true, Externs: externs, Records: records}
}
