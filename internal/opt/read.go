// Package opt is the logic of the opt and alias commands: it reads IR as text
// or bitcode, runs passes on it, and reports faults with their source line.
package opt

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"fullrestrict/ir"
)

// Read parses the top level of the module in a file, or in standard input if
// the path is "-". Bitcode is known by its first bytes, whatever its name.
func Read(path string) (*ir.Module, error) {
	name, file := "<stdin>", os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
		name = path
	}
	tooLarge := &ir.Error{File: name, Message: fmt.Sprintf("the module is larger than %d bytes", ir.MaxSize)}
	var text strings.Builder
	if info, err := file.Stat(); err == nil && info.Size() > ir.MaxSize {
		return nil, tooLarge
	} else if err == nil {
		text.Grow(int(info.Size()))
	}
	if _, err := io.Copy(&text, io.LimitReader(file, ir.MaxSize+1)); err != nil {
		return nil, err
	}
	switch {
	case text.Len() > ir.MaxSize:
		return nil, tooLarge
	case isBitcode(text.String()):
		return fromBitcode(name, text.String())
	}
	return ir.ParseString(name, text.String())
}

// Check parses, verifies and prints a module, with one function in memory at a time.
func Check(m *ir.Module) ([]byte, error) {
	if err := m.CheckMetadata(); err != nil {
		return nil, err
	}
	return m.Rewrite(func(f *ir.Func) error {
		if err := f.Load(); err != nil {
			return err
		}
		return f.Verify()
	})
}

// Load parses and verifies all of a module.
func Load(m *ir.Module) error {
	if err := m.Load(); err != nil {
		return err
	}
	return m.Verify()
}

// Report prints a fault in a module as a compiler would, and reports whether err is one.
func Report(w io.Writer, err error) bool {
	fault, ok := errors.AsType[*ir.Error](err)
	if ok {
		report(w, "error", fault)
	}
	return ok
}

func report(w io.Writer, severity string, e *ir.Error) {
	message := printable(e.Message)
	if len(message) > 2*window { // it may quote a type or a name of any length
		message = strings.ToValidUTF8(message[:window]+" ... "+message[len(message)-window:], "")
	}
	if e.Line == 0 {
		fmt.Fprintf(w, "%s: %s: %s\n", e.File, severity, message)
		return
	}
	before, after := e.Source[:e.Column-1], e.Source[e.Column-1:]
	if len(before) > window {
		before = "..." + before[len(before)-window:]
	}
	if len(after) > window {
		after = after[:window] + "..."
	}
	before = printable(before)
	fmt.Fprintf(w, "%s:%d:%d: %s: %s\n%s%s\n%*s^\n", e.File, e.Line, e.Column, severity, message,
		before, printable(after), utf8.RuneCountInString(before), "")
}

// window is how many bytes of a line are shown on either side of a fault.
const window = 160

// printable keeps a binary file from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return ' '
		} else if !unicode.IsGraphic(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}
