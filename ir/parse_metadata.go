package ir

import (
	"slices"
	"strconv"
)

// nodeID consumes a reference such as !12.
func (p *parser) nodeID() int32 {
	id, err := strconv.ParseUint(p.text, 10, 30)
	if p.tok != tokMeta || err != nil {
		p.expected("a metadata node")
	}
	p.next()
	return int32(id)
}

// metadataDefinition notes where "!name = ..." stands, and skips it.
func (p *parser) metadataDefinition() {
	pos, name := p.pos(), p.text
	var n *Node
	if isDigit(name[0]) {
		if n = p.m.mentionNode(p.nodeID()); n.start != 0 {
			p.failAt(pos, "!"+name+" is defined twice")
		}
	} else {
		p.next()
		n = &Node{m: p.m, id: -1}
		p.m.named[name] = n
	}
	p.expect('=')
	n.distinct = p.acceptWord("distinct")
	n.start = int32(p.pos())
	n.kind = p.nodeKind()
	n.index = int32(len(p.m.definitions))
	p.m.definitions = append(p.m.definitions, Pos(n.start))
	if len(p.mentions) > 0 {
		delete(p.mentions, p.src[pos-1:int(pos)+len(name)])
	}
	p.skipGroup()
}

// nodeKind consumes the start of a node, up to its { or (.
func (p *parser) nodeKind() (kind string) {
	if p.tok == tokMeta && !isDigit(p.text[0]) {
		kind = p.text
	} else if p.tok != '!' {
		p.expected("a metadata node")
	}
	if p.next(); kind == "" && p.tok != '{' {
		p.expected("'{'")
	} else if kind != "" && p.tok != '(' {
		p.expected("'('")
	}
	return kind
}

func (n *Node) parse() (err error) {
	defer catch(&err)
	p := n.m.parserAt(int(n.start) - 1)
	n.fields = p.nodeFields(p.nodeKind(), nil)
	if n.kind == "" && !n.distinct && n.id >= 0 && len(n.fields) == 1 { // so that a scope's list is not added a second time
		if text := string(n.appendBody(nil)); n.m.unique[text] == nil {
			n.m.unique[text] = n
		}
	}
	return nil
}

// CheckMetadata checks the syntax and the references of every metadata node, and keeps none in memory.
func (m *Module) CheckMetadata() (err error) {
	defer catch(&err)
	p := m.parserAt(0)
	var scratch []Field
	next := make([][len(chains)]int32, len(m.definitions)) // the index of the next node in each chain, plus one
	for i, start := range m.definitions {
		p.seek(int(start) - 1)
		scratch = p.nodeFields(p.nodeKind(), scratch[:0])
		for _, field := range scratch {
			if n := field.Node; n != nil {
				chain := slices.Index(chains[:], field.Name)
				for chain >= 0 && n != nil && n.id < 0 {
					n = n.Ref(field.Name)
				}
				if chain >= 0 && n != nil {
					next[i][chain] = n.index + 1
				}
			}
		}
	}
	for chain, name := range chains {
		walks := make([]int32, len(next)) // the walk that first met each node
		for i := range int32(len(next)) {
			at := i + 1
			for ; at > 0 && walks[at-1] == 0; at = next[at-1][chain] {
				walks[at-1] = i + 1
			}
			if at > 0 && walks[at-1] == i+1 {
				p.failAt(m.definitions[at-1], "following "+name+" leads from this node back to itself")
			}
		}
	}
	return nil
}

// chains names the fields of debug nodes that passes follow to their end.
var chains = [...]string{"baseType", "scope", "inlinedAt"}

// nodeFields reads a node from its { or ( on, and appends to fields.
func (p *parser) nodeFields(kind string, fields []Field) []Field {
	closer := token(')')
	if kind == "" {
		closer = '}'
	}
	p.enter()
	p.next()
	for more := p.tok != closer; more; more = p.accept(',') {
		fields = append(fields, p.field(kind == ""))
	}
	p.expect(closer)
	p.leave()
	return fields
}

func (p *parser) field(inTuple bool) (f Field) {
	if !inTuple && p.tok == tokLabel {
		f.Name = p.text
		p.next()
	}
	start := p.start
	switch {
	case p.atString():
		p.next()
		p.next()
	case p.tok == tokMeta || p.tok == '!' || p.at("distinct"):
		f.Node = p.node()
		return f
	case p.atType():
		p.constant(p.valueType())
	case inTuple:
		p.expectWord("null")
	case p.tok == '{':
		p.skipGroup()
	default:
		for more := true; more; more = p.accept('|') {
			if p.tok != tokWord && p.tok != tokNumber && p.tok != tokString {
				p.expected("a field's value")
			}
			p.next()
		}
	}
	f.Text = p.since(start)
	return f
}

// atString reports whether a metadata string, !"text", starts at the current token.
func (p *parser) atString() bool { return p.tok == '!' && p.end < len(p.src) && p.src[p.end] == '"' }

// node reads a reference to a node, or a node written inline.
func (p *parser) node() *Node {
	start, pos := p.start, p.pos()
	if p.tok != tokMeta || !isDigit(p.text[0]) {
		n := &Node{m: p.m, id: -1, parsed: true, distinct: p.acceptWord("distinct"), start: int32(pos)}
		n.kind = p.nodeKind()
		n.fields = p.nodeFields(n.kind, nil)
		n.text = p.since(start)
		return n
	}
	id := p.nodeID()
	n := p.m.node(id)
	if n == nil && p.top {
		n = p.m.mentionNode(id)
		p.mentions[n.String()] = pos
	} else if n == nil {
		p.failAt(pos, "undefined metadata "+p.since(start))
	}
	return n
}

// metadataOperand reads what follows the type metadata: a node, a string or a wrapped value.
func (p *parser) metadataOperand() *Value {
	start := p.start
	switch {
	case p.atString():
		p.next()
		p.next()
		return p.m.constant(&Value{Op: OpMetadata, Type: Metadata, Text: p.since(start)})
	case p.tok == tokMeta && p.text == "DIArgList" && p.body != nil:
		p.nodeKind()
		p.next()
		var args []*Value
		p.list(')', func() { args = append(args, p.wrapped()) })
		return p.body.f.NewValue(OpArgList, Metadata, args...)
	case p.tok == tokMeta || p.tok == '!':
		n := p.node()
		return p.m.constant(&Value{Op: OpMetadata, Type: Metadata, Node: n, Text: p.since(start)})
	}
	return p.wrapped()
}

// wrapped reads a value that is used as metadata.
func (p *parser) wrapped() *Value {
	if p.at("metadata") {
		p.expected("a node or a value")
	}
	return p.typed()
}

// attachment reads "!kind !node".
func (p *parser) attachment() Attachment {
	if p.tok != tokMeta || isDigit(p.text[0]) {
		p.expected("a metadata attachment")
	}
	kind := p.text
	p.next()
	return Attachment{kind, p.node()}
}
