package ir

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// blockAddress matches a blockaddress, with the names of its function and its block.
var blockAddress = sync.OnceValue(func() *regexp.Regexp {
	const name = `("[^"]*"|[-\w$.]+)`
	return regexp.MustCompile(`blockaddress\s*\(\s*@` + name + `\s*,\s*%` + name + `\s*\)`)
})

// String returns the module's text.
func (m *Module) String() string { return string(m.Bytes()) }

// WriteTo writes the module's text.
func (m *Module) WriteTo(w io.Writer) (int64, error) {
	n, err := w.Write(m.Bytes())
	return int64(n), err
}

// Bytes returns the module's text. Loaded functions and all that was added are
// printed; the rest is copied from the text that was read.
func (m *Module) Bytes() []byte {
	out, _ := m.Rewrite(func(*Func) error { return nil })
	return out
}

// Rewrite is like [Module.Bytes], but calls visit just before it prints each
// defined function. A function that visit loads is unloaded once it is
// printed, so that only one is in memory at a time.
func (m *Module) Rewrite(visit func(*Func) error) ([]byte, error) {
	out := make([]byte, 0, len(m.src)+len(m.src)/8)
	labels := map[string]map[string]string{}
	copied := 0
	var added []*Func
	for i := 0; i < len(m.Globals); i++ { // visit may declare more
		g := m.Globals[i]
		f := g.Func
		if g.end == 0 {
			if f != nil && !g.removed {
				added = append(added, f)
			}
			continue
		}
		wasLoaded := f != nil && f.Loaded()
		if f != nil && f.Defined() && !g.removed {
			if err := visit(f); err != nil {
				return nil, err
			}
		}
		switch {
		case g.removed:
			out, copied = append(out, m.src[copied:m.commentStart(g.start, copied)]...), len(m.src)-len(strings.TrimLeft(m.src[g.end:], " \t\n"))
		case f != nil && (f.Loaded() || g.rewritten):
			p := NewPrinter(f)
			out, copied = p.appendFunc(append(out, m.src[copied:g.start]...)), g.end
			labels[f.Name] = p.addressedLabels()
			if f.Loaded() && !wasLoaded {
				f.Revert()
			}
		}
	}
	out = append(out, m.src[copied:]...)
	if len(out) > 0 && out[len(out)-1] != '\n' {
		out = append(out, '\n')
	}
	for _, f := range added {
		out = append(NewPrinter(f).appendFunc(out), '\n')
	}
	for _, text := range m.extra {
		out = append(append(out, text...), '\n')
	}
	for _, n := range m.addedAndUsed(out) {
		out = append(n.appendBody(append(n.appendRef(out), " = "...)), '\n')
	}
	return m.renameBlockAddresses(out, labels), nil
}

// addedAndUsed returns the added nodes that some text refers to, directly or by way of others.
func (m *Module) addedAndUsed(text []byte) []*Node {
	if len(m.added) == 0 {
		return nil
	}
	first, used := int(m.added[0].id), make([]bool, len(m.added))
	var use func(id int)
	var scan func(text []byte)
	use = func(id int) {
		if i := id - first; i >= 0 && i < len(used) && !used[i] {
			used[i] = true
			scan(m.added[i].appendBody(nil))
		}
	}
	scan = func(text []byte) {
		for part := range bytes.SplitSeq(text, []byte("!")) {
			id := -1
			for i := 0; i < min(len(part), 10) && isDigit(part[i]); i++ {
				id = 10*max(id, 0) + int(part[i]-'0')
			}
			use(id)
		}
	}
	scan(text)
	return slices.DeleteFunc(slices.Clone(m.added), func(n *Node) bool { return !used[int(n.id)-first] })
}

// commentStart returns where the comments that LLVM prints above a function start, or the offset.
func (m *Module) commentStart(offset, limit int) int {
	above := strings.TrimSuffix(m.src[limit:offset], "\n")
	line := strings.LastIndexByte(above, '\n') + 1
	if strings.HasPrefix(above[line:], "; Function Attrs:") || above[line:] == "; Unknown intrinsic" {
		return m.commentStart(limit+line, limit)
	}
	return offset
}

// renameBlockAddresses brings each blockaddress up to date with its block's number.
func (m *Module) renameBlockAddresses(text []byte, labels map[string]map[string]string) []byte {
	if len(m.addressed) == 0 {
		return text
	}
	var out []byte
	copied := 0
	for _, at := range blockAddress().FindAllSubmatchIndex(text, -1) {
		line := text[bytes.LastIndexByte(text[:at[0]], '\n')+1 : at[0]]
		label, ok := labels[plainName(string(text[at[2]:at[3]]))][plainName(string(text[at[4]:at[5]]))]
		if inString := bytes.Count(line, []byte{'"'})%2 == 1; ok && !inString {
			out, copied = append(append(out, text[copied:at[4]]...), label...), at[5]
		}
	}
	return append(out, text[copied:]...)
}
