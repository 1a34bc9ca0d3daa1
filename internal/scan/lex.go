package scan

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"
)

// A file is the tokens of a source or header outside its directives.
type file struct {
	path     string
	code     tokens
	includes []include
	children []*file
	// ragged is set if brackets cannot be trusted to delimit its declarations.
	ragged bool
	// spliced is set if a conditional directive stands in the middle of a statement.
	spliced bool
	// nested is set if it may be included inside a declaration or a function.
	nested       bool
	declarations []declaration // split on demand
}

// An include names a header, or the macro that does.
type include struct {
	name   string
	macro  token
	angled bool
	next   bool
	nested bool // stands inside a declaration or a function
}

// A macro is one #define.
type macro struct {
	name         token
	functionLike bool
	body         tokens  // with 0 in place of parameters
	header       include // what it means to #include, if it begins with " or <
}

type lexer struct {
	*scanner
	file *file
	text string
	pos  int

	open     []bool // for each open bracket, whether it is a namespace or extern "C"
	branches []int  // len(open) at each enclosing #if
	system   bool   // a line marker says that this is a system header
}

// lex reads one file, and spoils data, of which it keeps nothing. It sets
// s.confused at spellings that it does not follow.
func (s *scanner) lex(path string, data []byte) *file {
	data = splice(bytes.TrimPrefix(data, []byte("\ufeff")))
	text := unsafe.String(unsafe.SliceData(data), len(data))
	if strings.Contains(text, "??=") || strings.Contains(text, "??/") {
		s.confused = true
	}
	f := &file{path: path, code: s.code[:0]}
	l := lexer{scanner: s, file: f, text: text}
	for l.pos < len(l.text) {
		t := l.next()
		if t == '#' {
			l.directive()
			continue
		}
		for ; t != '\n'; t = l.next() {
			l.emit(t)
		}
	}
	f.ragged = f.ragged || len(l.open) > 0
	s.code, f.code = f.code, slices.Clone(f.code)
	return f
}

// splice joins, in place, each line that ends in a backslash to the next.
func splice(data []byte) []byte {
	joined := data[:0]
	for {
		i := bytes.IndexByte(data, '\\')
		if i < 0 {
			return append(joined, data...)
		}
		if rest := bytes.TrimLeft(data[i+1:], " \t"); len(rest) > 0 && (rest[0] == '\n' || rest[0] == '\r') {
			joined = append(joined, data[:i]...)
			data = bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("\r")), []byte("\n"))
		} else {
			joined, data = append(joined, data[:i+1]...), data[i+1:]
		}
	}
}

func (l *lexer) emit(t token) {
	code := l.file.code
	switch {
	case t == '{' || t == '(':
		l.open = append(l.open, t == '{' && opensScope(code))
	case t == '}' || t == ')':
		if len(l.open) == 0 {
			l.file.ragged = true
		} else {
			l.open = l.open[:len(l.open)-1]
		}
	case l.system && t == kwRestrict && strings.HasPrefix(l.text[l.pos:], " __") && inParentheses(code):
		return // a parameter in the standard library, in preprocessed input
	}
	l.file.code = append(code, t)
}

// opensScope reports whether a brace after these tokens opens a namespace or a
// linkage block.
func opensScope(before tokens) bool {
	i := len(before) - 1
	if before.at(i) == literal {
		return before.at(i-1) == kwExtern
	}
	for before.at(i).isName() || before.at(i) == scope {
		i--
	}
	return before.at(i) == kwNamespace
}

func inParentheses(before tokens) bool { return opener(before, len(before)) >= 0 }

// opener returns the index of the parenthesis that is open at i within the
// same statement, or -1.
func opener(ts tokens, i int) int {
	const farthest = 4096 // keeps the scan linear
	depth := 0
	for j := i - 1; j >= max(0, i-farthest); j-- {
		switch ts[j] {
		case ';', '{', '}':
			return -1
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				return j
			}
		}
	}
	return -1
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) || c == '$' || c >= 0x80
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (l *lexer) peek(ahead int) byte {
	if l.pos+ahead < len(l.text) {
		return l.text[l.pos+ahead]
	}
	return '\n'
}

// skipPast moves beyond the next end, or to the end of the text.
func (l *lexer) skipPast(end string) {
	_, rest, _ := strings.Cut(l.text[l.pos:], end)
	l.pos = len(l.text) - len(rest)
}

// skipSpace moves to the next token or line end.
func (l *lexer) skipSpace() {
	for {
		switch c := l.peek(0); {
		case c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == 0:
			l.pos++
		case c == '/' && l.peek(1) == '*':
			l.pos += 2
			l.skipPast("*/")
		case c == '/' && l.peek(1) == '/':
			for c != '\n' && c != '\r' {
				l.pos++
				c = l.peek(0)
			}
		default:
			return
		}
	}
}

// word reads the identifier or number at the position, which may be empty.
func (l *lexer) word() string {
	start, number := l.pos, isDigit(l.peek(0))
	for isWordByte(l.peek(0)) || number && l.peek(0) == '\'' && isWordByte(l.peek(1)) {
		l.pos++
	}
	return l.text[start:l.pos]
}

// next returns the next token, which is '\n' at the end of a line or the text.
func (l *lexer) next() token {
	l.skipSpace()
	c := l.peek(0)
	if isWordByte(c) {
		word := l.word()
		if l.peek(0) != '"' || !slices.Contains([]string{"R", "LR", "uR", "UR", "u8R"}, word) {
			return l.intern(word)
		}
		delimiter, _, _ := strings.Cut(l.text[l.pos+1:], "(")
		l.confused = l.confused || len(delimiter) > 16 || strings.Contains(delimiter, `"`)
		l.skipPast(")" + delimiter + `"`)
		return literal
	}
	l.pos = min(l.pos+1, len(l.text))
	switch following := l.peek(0); {
	case c == '\r':
		return '\n'
	case c == '"' || c == '\'':
		l.skipQuoted(c)
		return literal
	case c == '#' && following == '#':
		l.pos++
		return paste
	case c == ':' && following == ':':
		l.pos++
		return scope
	case c == '%' && following == ':', c == '<' && following == '%': // digraphs
		l.confused = true
	}
	return token(c)
}

// skipQuoted moves past the closing quote. A stray one ends with its line.
func (l *lexer) skipQuoted(quote byte) {
	for c := l.peek(0); c != '\n' && c != '\r'; c = l.peek(0) {
		l.pos++
		if c == quote {
			return
		}
		if c == '\\' && l.peek(0) != '\n' {
			l.pos++
		}
	}
}

// restOfLine returns tokens that last until the next call.
func (l *lexer) restOfLine() tokens {
	l.line = l.line[:0]
	for t := l.next(); t != '\n'; t = l.next() {
		l.line = append(l.line, t)
	}
	return l.line
}

func (l *lexer) directive() {
	l.skipSpace()
	switch name := l.word(); name {
	case "define":
		l.define()
		return
	case "include", "include_next", "import":
		in := l.headerName()
		if in.name == "" {
			rest := l.restOfLine()
			in.macro = rest.at(0)
			if len(rest) != 1 {
				l.lose(l.file)
				return
			}
		} else {
			l.restOfLine()
		}
		last := l.file.code.at(len(l.file.code) - 1)
		in.next = name == "include_next"
		in.nested = slices.Contains(l.open, false) || last == kwStatic || last == kwTypedef || last == '*' || last == '='
		l.file.includes = append(l.file.includes, in)
		return
	case "if", "ifdef", "ifndef":
		l.conditional()
		l.branches = append(l.branches, len(l.open))
	case "else", "elif", "elifdef", "elifndef":
		l.conditional()
		if n := len(l.branches); n > 0 && l.branches[n-1] != len(l.open) {
			l.file.ragged = true
		}
	case "endif":
		l.conditional()
		l.branches = l.branches[:max(0, len(l.branches)-1)]
	default:
		if name != "" && isDigit(name[0]) {
			l.marker()
			return
		}
	}
	l.restOfLine()
}

// marker reads a line marker of preprocessed input, and passes over what it gives to the C++ library.
func (l *lexer) marker() {
	path := l.headerName().name
	if l.system = slices.Contains(l.restOfLine(), l.intern("3")); !l.system || !l.inStandardLibrary(path) {
		return
	}
	if n := strings.Index(l.text[l.pos-1:], "\n# "); n >= 0 {
		l.pos += n
	}
}

func (l *lexer) conditional() {
	last := l.file.code.at(len(l.file.code) - 1)
	l.file.spliced = l.file.spliced || last != ';' && last != '{' && last != '}' && slices.Contains(l.open, false)
}

// headerName reads "name" or <name>, if one comes next.
func (l *lexer) headerName() include {
	l.skipSpace()
	angled, closing := l.peek(0) == '<', "\"\n"
	if angled {
		closing = ">\n"
	} else if l.peek(0) != '"' {
		return include{}
	}
	rest := l.text[l.pos+1:]
	n := strings.IndexAny(rest, closing)
	if n < 0 || rest[n] == '\n' {
		return include{}
	}
	l.pos += n + 2
	return include{name: strings.Clone(rest[:n]), angled: angled}
}

func (l *lexer) define() {
	m := macro{name: l.next()}
	if m.name == '\n' {
		return
	}
	var parameters tokens
	if m.functionLike = l.peek(0) == '('; m.functionLike {
		for t := l.next(); t != ')'; t = l.next() {
			if t == '\n' {
				return
			}
			parameters = append(parameters, t)
		}
	}
	start := l.pos
	m.header = l.headerName()
	l.pos = start
	m.body = slices.Clone(l.restOfLine())
	for i, t := range m.body {
		if t.isName() && slices.Contains(parameters, t) {
			m.body[i] = 0
		}
	}
	l.macros[m.name] = append(l.macros[m.name], m)
}
