// Package scan decides, without starting clang, that restrict cannot matter in
// a source file. Most files of a project are such, and then cost no more to
// build than with clang alone.
//
// It does not preprocess. It reads every header that any branch of any #if could
// include, and takes every definition of every macro to be in force. Then it
// follows names. A restrict taints the macro, typedef, member, extern variable,
// method or unused inline function that holds it, and so does the mention of a tainted
// name. The file matters once code that must be emitted mentions one. Whatever
// is not understood counts as such code.
//
// A function whose only restrict is on parameters that it never assigns counts
// only if a loop may come to call it: see parameters.go.
//
// Two kinds of restrict are passed over: one at the top level of a parameter of
// a mere prototype, which has no meaning, and those in the headers of the C and
// C++ standard libraries, which are not read at all: see standard.go.
package scan

import (
	"slices"
	"strings"
	"sync"
)

// A Request describes one compile.
type Request struct {
	// Source is the file's path. If Text is not nil, it is the file's content.
	Source string
	Text   []byte
	CXX    bool
	// Isolated is set if restrict parameters keep clang's attribute, and no other file can inline this one's functions.
	Isolated bool
	// Defines are the arguments of -D.
	Defines []string
	// Includes are the arguments of -include and -imacros.
	Includes []string
	// Search lists the include directories in clang's order.
	Search []Directory
	// Slow, if not nil, is called once there proves to be some milliseconds' worth to read.
	Slow func()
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

	types func() hidden // nil unless the file was read through
}

// Unsure is the verdict on a file that could not be read through.
var Unsure = Verdict{Matters: true}

// Extern reports whether a variable defined elsewhere, given by its qualified
// name, may be or hold a restrict pointer.
func (v Verdict) Extern(name string) bool {
	return v.Matters && (v.types == nil || slices.ContainsFunc(wordsOf(name), v.types().extern))
}

// Record reports whether a class, given by its name and template arguments, may
// have a restrict member.
func (v Verdict) Record(name string) bool {
	return v.Matters && (v.types == nil || slices.ContainsFunc(wordsOf(name), v.types().record))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
}

// File scans a source file and its headers.
func File(r Request) Verdict {
	s := newScanner(r)
	if !s.readAll() {
		return Unsure
	}
	if r.CXX && s.usesValarray() {
		r.Slow = s.Slow
		s = newScanner(r)
		if s.valarray = true; !s.readAll() {
			return Unsure
		}
	}
	a := newAnalysis(s)
	return Verdict{Matters: a.matters(), types: sync.OnceValue(a.hiddenTypes)}
}
