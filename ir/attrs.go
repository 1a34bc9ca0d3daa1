package ir

import (
	"slices"
	"strings"
)

// An Attr is one attribute, such as nounwind, align 8, memory(read) or "key"="value".
type Attr struct {
	Name  string // a string attribute's keeps its quotes
	Value string // without parentheses or quotes
	Text  string // the whole attribute, as written
}

// Attrs is a list of attributes.
type Attrs []Attr

// Has reports whether any of the named attributes is in the list.
func (as Attrs) Has(names ...string) bool {
	return slices.ContainsFunc(as, func(a Attr) bool { return slices.Contains(names, a.Name) })
}

// Get returns the value of the named attribute, or "".
func (as Attrs) Get(name string) string {
	for _, a := range as {
		if a.Name == name {
			return a.Value
		}
	}
	return ""
}

// Without returns the text of the list less the named attributes.
func (as Attrs) Without(names ...string) string {
	var kept []string
	for _, a := range as {
		if !slices.Contains(names, a.Name) {
			kept = append(kept, a.Text)
		}
	}
	return strings.Join(kept, " ")
}

// Attrs splits attributes that were kept as written, and expands groups such as #0.
func (m *Module) Attrs(text string) Attrs {
	list, known := m.attrs[text]
	if !known && text != "" {
		list, _ = m.splitAttrs(text)
		list = slices.Clip(list)
		m.attrs[text] = list
	}
	return list
}

func (m *Module) splitAttrs(text string) (list Attrs, err error) {
	defer catch(&err)
	l := lexer{m: &Module{src: text}, src: text}
	for l.seek(0); l.tok != tokEOF; {
		if l.tok == tokHash {
			list = append(list, m.Attrs(m.groups[l.text])...)
			l.next()
			continue
		}
		start, name := l.start, l.text
		l.attribute()
		whole := l.since(start)
		value := strings.TrimLeft(whole[min(len(name), len(whole)):], " =")
		if strings.HasPrefix(value, "(") {
			value = value[1 : len(value)-1]
		}
		list = append(list, Attr{name, Unquote(value), whole})
	}
	return list, nil
}

// attribute consumes one attribute or keyword with its argument.
func (l *lexer) attribute() {
	name := l.text
	l.next()
	switch {
	case l.tok == '(':
		l.skipGroup()
	case l.accept('='):
		if !l.accept(tokString) {
			l.take(tokNumber, "the attribute's value")
		}
	case l.tok == tokNumber && (name == "align" || name == "cc"),
		l.tok == tokString && (name == "section" || name == "partition" || name == "gc" || name == "code_model"):
		l.next()
	}
}

// Attributes returns f's function attributes.
func (f *Func) Attributes() Attrs { return f.Module.Attrs(f.Attrs) }

// CallAttrs returns the function attributes of a call and of its callee.
func (m *Module) CallAttrs(call *Value) Attrs {
	attrs := m.Attrs(call.Call.Attrs)
	if f := call.CalledFunc(); f != nil {
		attrs = concat(attrs, f.Attributes())
	}
	return attrs
}

// ArgAttrs returns the attributes of argument i of a call and of the parameter that takes it.
func (m *Module) ArgAttrs(call *Value, i int) Attrs {
	attrs := m.Attrs(call.Call.ArgAttrs[i])
	if f := call.CalledFunc(); f != nil && i < len(f.Params) {
		attrs = concat(attrs, m.Attrs(f.Params[i].Text))
	}
	return attrs
}

// ResultAttrs returns the result attributes of a call and of its callee, among other keywords.
func (m *Module) ResultAttrs(call *Value) Attrs {
	attrs := m.Attrs(call.Call.Prefix)
	if f := call.CalledFunc(); f != nil {
		attrs = concat(attrs, m.Attrs(f.Prefix))
	}
	return attrs
}

func concat(a, b Attrs) Attrs {
	if len(a) == 0 {
		return b
	}
	return append(a, b...) // a is clipped, so this copies
}

// AttrType returns the type in an attribute such as byval(%struct.s), or nil.
func (m *Module) AttrType(attrs Attrs, name string) *Type {
	t, _ := m.parseType(attrs.Get(name))
	return t
}

// MayUnwind reports whether an exception may come out of a call.
func (m *Module) MayUnwind(call *Value) bool {
	if callee := call.Callee(); callee.Op == OpAsm {
		keywords, _, _ := strings.Cut(callee.Text, `"`)
		return hasWord(keywords, "unwind")
	}
	return !call.IsIntrinsic() && !m.CallAttrs(call).Has("nounwind")
}
