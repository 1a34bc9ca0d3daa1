package ir

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A token is a kind of lexeme. Punctuation stands for itself.
type token byte

const (
	tokEOF    token = iota
	tokWord         // add, i32, DW_TAG_member
	tokNumber       // 1, -2.5e3, 0xK3FFF
	tokString       // "text"
	tokLabel        // name: or "name":
	tokLocal        // %x
	tokGlobal       // @x
	tokComdat       // $x
	tokMeta         // !0, !dbg, !DILocation
	tokHash         // #0, #dbg_value
	tokDots         // ...
)

// nameByte marks the bytes of an unquoted name.
var nameByte = byteSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._\\")

// structureByte marks the bytes that matter when text is skipped unread.
var structureByte = byteSet("{}()\";")

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

// A lexer holds one token of a module's text.
type lexer struct {
	m       *Module
	src     string
	tok     token
	text    string // the token, without its sigil or a label's colon
	start   int    // where the token starts
	end     int    // where it ends
	prevEnd int    // where the token before it ended
	newline bool   // whether it is the first on its line
	depth   int
}

func (l *lexer) pos() Pos { return Pos(l.start + 1) }

func (l *lexer) failAt(pos Pos, message string) { panic(l.m.ErrorAt(pos, message)) }

func (l *lexer) fail(message string) { l.failAt(l.pos(), message) }

// expected fails at the current token, saying what should stand there.
func (l *lexer) expected(what string) {
	if l.tok == tokEOF {
		l.failAt(Pos(l.prevEnd+1), "expected "+what+", found the end of the file")
	}
	l.fail("expected " + what + ", found " + strconv.Quote(l.src[l.start:min(l.end, l.start+40)]))
}

// seek makes the token at or after an offset the current one.
func (l *lexer) seek(offset int) {
	l.end = offset
	l.next()
}

// since returns the text from an offset to the end of the last token consumed.
func (l *lexer) since(start int) string {
	if l.prevEnd <= start {
		return ""
	}
	return l.src[start:l.prevEnd]
}

func (l *lexer) next() {
	src, i := l.src, l.end
	l.prevEnd, l.newline = i, false
	for ; i < len(src); i++ {
		c := src[i]
		if c == ';' {
			i = lineEnd(src, i) - 1
		} else if c == '\n' {
			l.newline = true
		} else if c != ' ' && c != '\t' && c != '\r' {
			break
		}
	}
	l.start = i
	if i == len(src) {
		l.tok, l.text, l.end, l.newline = tokEOF, "", i, true
		return
	}
	switch c := src[i]; c {
	case '%':
		l.name(tokLocal)
	case '@':
		l.name(tokGlobal)
	case '$':
		l.name(tokComdat)
		l.label(i)
	case '#':
		l.name(tokHash)
	case '!':
		if i+1 < len(src) && nameByte[src[i+1]] {
			l.name(tokMeta)
		} else {
			l.tok, l.text, l.end = '!', "!", i+1
		}
	case '"':
		l.tok, l.end = tokString, l.stringEnd(i)
		l.text = src[i:l.end]
		l.label(i)
	case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', '^', ':':
		l.tok, l.text, l.end = token(c), src[i:i+1], i+1
	default:
		l.word(c)
	}
}

func (l *lexer) word(first byte) {
	src, i := l.src, l.start
	if !nameByte[first] && first != '+' {
		if strings.HasPrefix(src, "\xFF\xFE") || strings.HasPrefix(src, "\xFE\xFF") {
			l.fail("the file is in UTF-16: save it as UTF-8")
		}
		_, size := utf8.DecodeRuneInString(src[i:])
		l.fail("unexpected character " + strconv.Quote(src[i:i+size]))
	}
	l.tok, l.end = tokWord, nameEnd(src, i+1)
	if first == '-' || first == '+' || first >= '0' && first <= '9' {
		l.tok = tokNumber
		if l.end < len(src) && src[l.end] == '+' { // the sign of an exponent
			l.end = nameEnd(src, l.end+1)
		}
	}
	l.text = src[i:l.end]
	if l.text == "..." {
		l.tok = tokDots
	}
	l.label(i)
}

// label turns the current token into a label if a colon follows it.
func (l *lexer) label(start int) {
	if l.end < len(l.src) && l.src[l.end] == ':' {
		l.tok, l.text = tokLabel, plainName(l.src[start:l.end])
		l.end++
	}
}

// name reads a sigil and the name after it.
func (l *lexer) name(kind token) {
	from := l.start + 1
	if from < len(l.src) && l.src[from] == '"' {
		l.end = l.stringEnd(from)
		l.text = plainName(l.src[from:l.end])
	} else {
		l.end = nameEnd(l.src, from)
		l.text = l.src[from:l.end]
	}
	if l.tok = kind; l.text == "" {
		l.fail("expected a name after " + l.src[l.start:from])
	}
}

func (l *lexer) stringEnd(quote int) int {
	n := strings.IndexByte(l.src[quote+1:], '"')
	if n < 0 {
		l.failAt(Pos(quote+1), "the string is not closed")
	}
	return quote + n + 2
}

func nameEnd(src string, i int) int {
	for i < len(src) && nameByte[src[i]] {
		i++
	}
	return i
}

func lineEnd(src string, i int) int {
	if n := strings.IndexByte(src[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(src)
}

// plainName drops the quotes of a name that needs none, so each name has one spelling.
func plainName(name string) string {
	if name[0] == '"' && len(name) > 2 && nameEnd(name, 1) == len(name)-1 && !isDigit(name[1]) && !strings.Contains(name, "\\") {
		return name[1 : len(name)-1]
	}
	return name
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// skipGroup skips from the current token, { or (, past the one that closes it.
func (l *lexer) skipGroup() {
	src, depth := l.src, 0
	for i := l.start; i < len(src); i++ {
		if !structureByte[src[i]] {
			continue
		}
		switch src[i] {
		case '{', '(':
			depth++
		case '}', ')':
			if depth--; depth == 0 {
				l.seek(i + 1)
				return
			}
		case '"':
			i = l.stringEnd(i) - 1
		case ';':
			i = lineEnd(src, i)
		}
	}
	l.fail("this " + l.text + " is not closed")
}

func (l *lexer) accept(t token) bool {
	if l.tok != t {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(t token) {
	if !l.accept(t) {
		l.expected("'" + string(rune(t)) + "'")
	}
}

// take consumes a token of the given kind and returns its text.
func (l *lexer) take(t token, what string) string {
	text := l.text
	if !l.accept(t) {
		l.expected(what)
	}
	return text
}

func (l *lexer) at(word string) bool { return l.tok == tokWord && l.text == word }

func (l *lexer) acceptWord(word string) bool {
	if !l.at(word) {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expectWord(word string) {
	if !l.acceptWord(word) {
		l.expected("'" + word + "'")
	}
}

// count consumes an integer that is not negative.
func (l *lexer) count() int64 {
	n, err := strconv.ParseInt(l.text, 10, 64)
	if l.tok != tokNumber || err != nil || n < 0 {
		l.expected("a number")
	}
	l.next()
	return n
}

// list calls item for each element of a comma-separated list, and consumes the closer.
func (l *lexer) list(closer token, item func()) {
	for more := l.tok != closer; more; more = l.accept(',') {
		item()
	}
	l.expect(closer)
}

func (l *lexer) enter() {
	if l.depth++; l.depth > MaxNesting {
		l.fail("nested more than " + strconv.Itoa(MaxNesting) + " deep")
	}
}

func (l *lexer) leave() { l.depth-- }

// Quote spells text as an IR string.
func Quote(text string) string {
	const hex = "0123456789ABCDEF"
	out := []byte{'"'}
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = append(out, '\\', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

// Unquote returns the text that an IR string or a name stands for.
func Unquote(s string) string {
	if len(s) < 2 || s[0] != '"' {
		return s
	}
	s = s[1 : len(s)-1]
	if !strings.Contains(s, "\\") {
		return s
	}
	var out []byte
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
