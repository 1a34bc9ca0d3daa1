// Package debuginfo takes debug info out of textual IR again.
//
// The front half always describes types and variables, since that is where
// restrict shows. Reduce leaves what clang would have written for the user's
// own flags. It works on lines and never parses a function, so it costs far
// less than the back half saves by reading a smaller file.
package debuginfo

import (
	"bytes"
	"slices"
)

// Level is an amount of debug info.
type Level int

const (
	// None is no debug info.
	None Level = iota
	// Locations keeps source places for remarks and profiles, and emits nothing.
	Locations
	// Directives is -gline-directives-only.
	Directives
	// LineTables is -gline-tables-only.
	LineTables
	// Full is any level that describes variables.
	Full
)

// Reduce returns the module with no more debug info than level. It expects
// LLVM's own layout: one instruction or metadata node to a line.
func Reduce(text []byte, level Level) []byte {
	if level == Full {
		return text
	}
	r := reducer{level: level, nodes: map[int]*node{}, out: make([]byte, 0, len(text)/2)}
	var named [][]byte
	var order []*node
	for line := range bytes.Lines(text) {
		if line[0] != '!' {
			r.code(line)
		} else if id, end := number(line, 1); end > 1 {
			r.nodes[id] = &node{line: line}
			order = append(order, r.nodes[id])
		} else {
			named = append(named, line)
		}
	}
	for _, line := range named {
		if level != None || !hasPrefix(line, "!llvm.dbg.cu ") {
			line = r.metadata(line)
			r.reach(line)
			r.out = append(r.out, line...)
		}
	}
	for len(r.work) > 0 {
		n := r.nodes[r.work[len(r.work)-1]]
		r.work = r.work[:len(r.work)-1]
		if n != nil && !n.kept {
			n.kept, n.line = true, r.metadata(n.line)
			r.reach(n.line)
		}
	}
	r.out = append(r.out, '\n')
	for _, n := range order {
		if n.kept {
			r.out = append(r.out, n.line...)
		}
	}
	return r.out
}

type reducer struct {
	level Level
	nodes map[int]*node
	work  []int // nodes that kept text refers to
	out   []byte
}

type node struct {
	line []byte
	kept bool
}

var variableRecords = []string{"#dbg_", "call void @llvm.dbg.", "tail call void @llvm.dbg.", "declare void @llvm.dbg."}

// code copies a line that is not metadata, without its debug attachments.
func (r *reducer) code(line []byte) {
	trimmed := bytes.TrimLeft(line, " \t")
	if slices.ContainsFunc(variableRecords, func(prefix string) bool { return hasPrefix(trimmed, prefix) }) {
		return
	}
	if hasPrefix(trimmed, ";") {
		r.out = append(r.out, line...)
		return
	}
	keepPlace := r.level != None && line[0] != '@' && (r.level != Locations || !hasPrefix(line, "declare "))
	copied := 0
	for i := nextBang(line, 0); i >= 0; i = nextBang(line, i+1) {
		rest := line[i:]
		if id, end := number(rest, 1); end > 1 {
			r.work = append(r.work, id)
		} else if hasPrefix(rest, "!dbg !") && !keepPlace || hasPrefix(rest, "!heapallocsite !") || hasPrefix(rest, "!DIAssignID !") {
			r.out = append(r.out, bytes.TrimRight(line[copied:i], ", ")...)
			_, copied = number(line, i+bytes.IndexByte(rest, ' ')+2)
			i = copied - 1
		}
	}
	r.out = append(r.out, line[copied:]...)
}

// reach queues the nodes that a line of metadata names.
func (r *reducer) reach(line []byte) {
	for i := nextBang(line, 1); i >= 0; i = nextBang(line, i+1) {
		if id, end := number(line, i+1); end > i+1 {
			r.work = append(r.work, id)
		}
	}
}

// nextBang returns the index of the first '!' outside strings, from an index
// that is outside them too, or -1.
func nextBang(line []byte, from int) int {
	quoted := false
	for i := from; i < len(line); i++ {
		if c := line[i]; c == '"' {
			quoted = !quoted
		} else if c == '!' && !quoted {
			return i
		}
	}
	return -1
}

// number reads the digits at text[i:], and returns the index after them.
func number(text []byte, i int) (n, end int) {
	for ; i < len(text) && '0' <= text[i] && text[i] <= '9'; i++ {
		n = n*10 + int(text[i]-'0')
	}
	return n, i
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
