// Package diagnostic prints messages about source code as clang does: the
// place, the message, then the line with a caret.
package diagnostic

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"
)

// A Place is a position in a source file. The zero Place is nowhere.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"` // from 1, in bytes
}

func (p Place) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Compare orders places by file, line and column.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// A Severity is the word before a message.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Remark  Severity = "remark"
	note    Severity = "note"
	help    Severity = "help"
)

// A Note is a message about another place.
type Note struct {
	Place   Place  `json:"place"`
	Message string `json:"message"`
	// Name is what is declared there, if the place has no column: see [Sources.Find].
	Name string `json:"-"`
}

// A Diagnostic is one finding.
type Diagnostic struct {
	Place    Place
	Severity Severity
	Message  string
	// Rule names its kind, and is printed in brackets.
	Rule  string
	Notes []Note
	// Help says what to change.
	Help []string
}

// Sources reads each source file once. Its zero value is ready, and it is safe for concurrent use.
type Sources struct {
	mu    sync.Mutex
	files map[string][]string
}

// Set gives a file's text, for one that cannot be read by its name.
func (s *Sources) Set(file string, text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.set(file, text)
}

func (s *Sources) set(file string, text []byte) {
	if s.files == nil {
		s.files = map[string][]string{}
	}
	lines := []string{}
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	s.files[file] = lines
}

// Lines returns the lines of a file without their endings, and none if it is
// not a regular file that can be read. A #line directive can name anything.
func (s *Sources) Lines(file string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files[file] == nil {
		var text []byte
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			text, _ = os.ReadFile(file)
		}
		s.set(file, text)
	}
	return s.files[file]
}

// Line returns the line of a place, or "".
func (s *Sources) Line(p Place) string {
	if lines := s.Lines(p.File); 0 < p.Line && p.Line <= len(lines) {
		return lines[p.Line-1]
	}
	return ""
}

// Find gives a place that has no column that of a name on its line, or else of the line's first word.
func (s *Sources) Find(p Place, name string) Place {
	if p.Column > 0 || p.Line == 0 {
		return p
	}
	line := s.Line(p)
	p.Column = 1 + len(line) - len(strings.TrimLeft(line, " \t"))
	inName := func(i int) bool {
		return 0 <= i && i < len(line) && (line[i] == '_' || line[i] >= 0x80 || unicode.IsLetter(rune(line[i])) || unicode.IsDigit(rune(line[i])))
	}
	for i := range len(line) {
		if name != "" && strings.HasPrefix(line[i:], name) && !inName(i-1) && !inName(i+len(name)) {
			p.Column = i + 1
			break
		}
	}
	return p
}

// A Printer writes diagnostics as text.
type Printer struct {
	Sources *Sources
	Colour  bool
	// NoExcerpts leaves out source lines, and NoNumbers the margin beside them.
	NoExcerpts, NoNumbers bool
}

// Print writes a diagnostic with its notes and its help.
func (p Printer) Print(w io.Writer, d Diagnostic) {
	if d.Rule != "" {
		d.Message += " [" + d.Rule + "]"
	}
	p.heading(w, d.Place, d.Severity, d.Message)
	p.Excerpt(w, d.Place)
	previous := d.Place
	for _, n := range d.Notes {
		n.Place = p.Sources.Find(n.Place, n.Name)
		if p.heading(w, n.Place, note, n.Message); n.Place != previous {
			p.Excerpt(w, n.Place)
		}
		previous = n.Place
	}
	for _, advice := range d.Help {
		p.heading(w, d.Place, help, advice)
	}
}

func (p Printer) heading(w io.Writer, at Place, severity Severity, message string) {
	place := ""
	if at.Line > 0 {
		place = Printable(at.String()) + ": "
	}
	if message = Printable(message); !p.Colour {
		fmt.Fprintf(w, "%s%s: %s\n", place, severity, message)
		return
	}
	colour := map[Severity]int{Error: 31, Warning: 35, Remark: 34, note: 36, help: 32}[severity]
	if severity != note && severity != help {
		message = "\x1b[1m" + message
	}
	fmt.Fprintf(w, "\x1b[1m%s\x1b[0m\x1b[0;1;%dm%s: \x1b[0m%s\x1b[0m\n", place, colour, severity, message)
}

// maxExcerpt is the most characters of a line that are shown.
const maxExcerpt = 240

// Excerpt writes the line of a place, and a caret under its column.
func (p Printer) Excerpt(w io.Writer, at Place) {
	const tab = 8
	if p.NoExcerpts || p.Sources.Line(at) == "" {
		return
	}
	var shown []rune
	caret := 0
	for i, r := range p.Sources.Line(at) {
		if i < at.Column {
			caret = len(shown)
		}
		if r == '\t' {
			shown = append(shown, []rune(strings.Repeat(" ", tab-len(shown)%tab))...)
		} else {
			shown = append(shown, []rune(Printable(string(r)))...)
		}
	}
	if len(shown) > maxExcerpt {
		from := max(caret-maxExcerpt/2, 0)
		shown, caret = shown[from:min(from+maxExcerpt, len(shown))], caret-from
	}
	number, margin, mark := "", "", "^"
	if !p.NoNumbers {
		number = fmt.Sprintf("%5d | ", at.Line)
		margin = fmt.Sprintf("%*s", len(number), "| ")
	}
	if p.Colour {
		mark = "\x1b[0;1;32m^\x1b[0m"
	}
	fmt.Fprintf(w, "%s%s\n%s%*s%s\n", number, string(shown), margin, caret, "", mark)
}

// Printable returns text without a byte-order mark, and with each character
// that a terminal would act on spelled out.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\uFEFF':
		case r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
