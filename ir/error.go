package ir

import (
	"fmt"
	"strings"
)

// Limits on input. Past them, parsing fails at once with an [Error].
const (
	// MaxSize is the size of the largest module, in bytes.
	MaxSize = 1 << 30
	// MaxNesting is the deepest nesting of types, constants and inline metadata.
	MaxNesting = 1000
)

// An Error is a fault in a module's text or structure.
type Error struct {
	File    string
	Line    int // from 1; 0 for an instruction that a pass made
	Column  int // from 1, in bytes
	Message string
	Source  string // the line at fault
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.File, e.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// A Pos is a place in a module's text: its byte offset plus one. Zero is nowhere.
type Pos int32

// ErrorAt returns an error with the given message at a place in m's text.
func (m *Module) ErrorAt(pos Pos, message string) *Error {
	e := &Error{File: m.Name, Message: message}
	if pos > 0 {
		before := m.src[:pos-1]
		start := strings.LastIndexByte(before, '\n') + 1
		e.Line = strings.Count(before, "\n") + 1
		e.Column = len(before) - start + 1
		e.Source, _, _ = strings.Cut(m.src[start:], "\n")
	}
	return e
}

// catch ends a parse that failed. The parser unwinds by panicking with an *Error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}
