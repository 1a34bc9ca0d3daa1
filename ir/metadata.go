package ir

import (
	"slices"
	"strconv"
	"strings"
)

// A Node is a metadata node: a tuple such as !{!1, i64 8}, or a record such as
// !DILocation(line: 3, scope: !2). A nil Node reads as one without fields.
type Node struct {
	m        *Module
	id       int32 // -1 for a node that is written inline
	start    int32 // where its definition starts in the text; 0 for a new node
	index    int32 // among the definitions in the text
	distinct bool
	parsed   bool
	// scopeList is set once the verifier has found it to be a list of scopes.
	scopeList bool
	kind      string
	text      string // of an inline node
	fields    []Field
}

// A Field is an element of a tuple or a field of a record.
type Field struct {
	Name string // empty in a tuple
	Text string // as written, unless the field is a node
	Node *Node
}

// metadata is a module's table of nodes.
type metadata struct {
	dense       []*Node
	sparse      map[int32]*Node // nodes with numbers too high for dense
	slab        []Node
	nextID      int32
	named       map[string]*Node
	definitions []Pos // of every node in the text
	added       []*Node
	unique      map[string]*Node // the added nodes that are not distinct, by their text
}

// node returns the numbered node, or nil.
func (m *Module) node(id int32) *Node {
	if int(id) < len(m.dense) && m.dense[id] != nil {
		return m.dense[id]
	}
	return m.sparse[id]
}

// mentionNode returns the numbered node, which may be defined later.
func (m *Module) mentionNode(id int32) *Node {
	if n := m.node(id); n != nil {
		return n
	}
	if len(m.slab) == 0 {
		m.slab = make([]Node, 256)
	}
	n := &m.slab[0]
	m.slab, n.m, n.id, m.nextID = m.slab[1:], m, id, max(m.nextID, id+1)
	if int(id) > len(m.src)/8 {
		m.sparse[id] = n
		return n
	}
	if grow := int(id) + 1 - len(m.dense); grow > 0 {
		m.dense = append(m.dense, make([]*Node, grow)...)
	}
	m.dense[id] = n
	return n
}

// NodeAt returns the node that is defined on the line around an offset of the module's text, or nil.
func (m *Module) NodeAt(offset int) *Node {
	line := strings.TrimLeft(m.src[strings.LastIndexByte(m.src[:offset], '\n')+1:], " \t")
	if !strings.HasPrefix(line, "!") {
		return nil
	}
	id, err := strconv.ParseUint(line[1:nameEnd(line, 1)], 10, 31)
	if err != nil {
		return nil
	}
	return m.node(int32(id))
}

// Named returns the tuple of named metadata such as llvm.dbg.cu, or nil.
func (m *Module) Named(name string) *Node { return m.named[name] }

// NewNode adds a node, which is a tuple if kind is empty. Equal nodes that were added are one.
func (m *Module) NewNode(kind string, fields ...Field) *Node {
	text := string((&Node{kind: kind, fields: fields}).appendBody(nil))
	n := m.unique[text]
	if n == nil {
		n = m.NewDistinct(kind, fields...)
		n.distinct, m.unique[text] = false, n
	}
	return n
}

// NewDistinct adds a node that equals no other. A zero Field stands for the node itself.
func (m *Module) NewDistinct(kind string, fields ...Field) *Node {
	n := &Node{m: m, id: m.nextID, distinct: true, parsed: true, kind: kind, fields: slices.Clone(fields)}
	for i, field := range fields {
		if field == (Field{}) {
			n.fields[i].Node = n
		}
	}
	m.nextID++
	m.added = append(m.added, n)
	return n
}

// Tuple returns the tuple of the given nodes.
func (m *Module) Tuple(nodes ...*Node) *Node {
	fields := make([]Field, len(nodes))
	for i, n := range nodes {
		fields[i].Node = n
	}
	return m.NewNode("", fields...)
}

// InlineNode returns a record that is written where it is used, as a DIExpression is.
func (m *Module) InlineNode(kind string, fields ...Field) *Node {
	n := &Node{m: m, id: -1, parsed: true, kind: kind, fields: fields}
	n.text = string(n.appendBody(nil))
	return n
}

// StringField returns an element of a tuple that holds text.
func StringField(text string) Field { return Field{Text: "!" + Quote(text)} }

// IntField returns an element of a tuple that holds an i64.
func IntField(n int64) Field { return Field{Text: "i64 " + strconv.FormatInt(n, 10)} }

// Operand returns n as an operand of a call or a debug record.
func (n *Node) Operand() *Value {
	return n.m.constant(&Value{Op: OpMetadata, Type: Metadata, Node: n, Text: n.String()})
}

// ID returns n's number, or -1 if it is written inline.
func (n *Node) ID() int { return int(n.id) }

// Pos returns where n is defined.
func (n *Node) Pos() Pos { return Pos(n.start) }

// String returns how n is written where it is used.
func (n *Node) String() string { return string(n.appendRef(nil)) }

// Kind returns the name of a record, such as DILocation, and "" for a tuple.
func (n *Node) Kind() string {
	if n == nil {
		return ""
	}
	return n.kind
}

// Distinct reports whether n equals no other node.
func (n *Node) Distinct() bool { return n.distinct }

// Fields returns the fields of n. The caller must not change them.
func (n *Node) Fields() []Field {
	if n == nil {
		return nil
	}
	if !n.parsed {
		n.parsed = true
		if err := n.parse(); err != nil && n.m.err == nil {
			n.m.err = err
		}
	}
	return n.fields
}

// At returns element i, or a zero Field if there is none.
func (n *Node) At(i int) Field {
	if fields := n.Fields(); i < len(fields) {
		return fields[i]
	}
	return Field{}
}

// Get returns the named field of a record, or a zero Field.
func (n *Node) Get(name string) Field {
	for _, field := range n.Fields() {
		if field.Name == name {
			return field
		}
	}
	return Field{}
}

// Ref returns the node in the named field of a record, or nil.
func (n *Node) Ref(name string) *Node { return n.Get(name).Node }

// Nodes returns the elements of a tuple that are nodes.
func (n *Node) Nodes() []*Node {
	fields := n.Fields()
	nodes := make([]*Node, 0, len(fields))
	for _, field := range fields {
		if field.Node != nil {
			nodes = append(nodes, field.Node)
		}
	}
	return nodes
}

// With returns a copy of a record's fields in which the named one is the given node.
func (n *Node) With(name string, node *Node) []Field {
	fields := slices.DeleteFunc(slices.Clone(n.Fields()), func(f Field) bool { return f.Name == name })
	return append(fields, Field{Name: name, Node: node})
}

// Str returns the text of a string field.
func (f Field) Str() string { return Unquote(strings.TrimPrefix(f.Text, "!")) }

// Int returns the value of a field such as 8 or i64 8, and 0 for any other.
func (f Field) Int() int64 {
	n, _ := strconv.ParseInt(f.Text[strings.LastIndexByte(f.Text, ' ')+1:], 10, 64)
	return n
}

func (n *Node) appendRef(out []byte) []byte {
	if n.id < 0 {
		return append(out, n.text...)
	}
	return strconv.AppendInt(append(out, '!'), int64(n.id), 10)
}

func (n *Node) appendBody(out []byte) []byte {
	opener, closer := "{", "}"
	if n.kind != "" {
		opener, closer = n.kind+"(", ")"
	}
	if n.distinct {
		out = append(out, "distinct "...)
	}
	out = append(append(out, '!'), opener...)
	for i, field := range n.fields {
		if i > 0 {
			out = append(out, ", "...)
		}
		if field.Name != "" {
			out = append(append(out, field.Name...), ": "...)
		}
		if field.Node != nil {
			out = field.Node.appendRef(out)
		} else {
			out = append(out, field.Text...)
		}
	}
	return append(out, closer...)
}

// An Attachment is metadata on an instruction or a global, such as !tbaa !5.
type Attachment struct {
	Kind string // without the !
	Node *Node
}

// Attachments is the metadata of an instruction or a global.
type Attachments []Attachment

// Get returns the attachment of the given kind, or nil.
func (as Attachments) Get(kind string) *Node {
	for _, a := range as {
		if a.Kind == kind {
			return a.Node
		}
	}
	return nil
}

// Set attaches a node, in the place of any other of its kind. A nil node removes the attachment.
func (as *Attachments) Set(kind string, n *Node) {
	i := slices.IndexFunc(*as, func(a Attachment) bool { return a.Kind == kind })
	switch {
	case i < 0 && n != nil:
		*as = append(*as, Attachment{kind, n})
	case i >= 0 && n != nil:
		(*as)[i].Node = n
	case i >= 0:
		*as = slices.Delete(*as, i, i+1)
	}
}

// Module returns the module that n belongs to.
func (n *Node) Module() *Module { return n.m }
