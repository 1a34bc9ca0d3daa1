package ir

import (
	"slices"
	"strconv"
)

// LLVM's own limits.
const (
	maxIntBits   = 1 << 23
	maxAddrSpace = 1<<24 - 1
	maxLanes     = 1<<32 - 1
)

// Each type holds its whole text, so nesting and other names for types multiply
// the bytes of the input. These bound the product.
const (
	maxTypeBytes  = 64 << 20 // of all types together, beyond the module's own size
	maxAliasBytes = 256      // of a type that is no struct and is given a name
)

// A parser reads one part of a module's text: the top level, a function's body or a metadata node.
type parser struct {
	lexer
	top  bool // at the top level, where names may be mentioned before they are defined
	body *bodyParser
	// mentions holds where each name that is still undefined was first used.
	mentions  map[string]Pos
	structPos []Pos // where each of the module's structs is defined
	// unchecked holds the functions with a constant in their header, which may name what is defined later.
	unchecked []*Func
}

func (m *Module) parserAt(offset int) *parser {
	p := &parser{lexer: lexer{m: m, src: m.src}}
	p.seek(offset)
	return p
}

// parseType reads a type that was kept as text.
func (m *Module) parseType(text string) (t *Type, err error) {
	defer catch(&err)
	p := &parser{lexer: lexer{m: m, src: text}}
	p.next()
	return p.typ(), nil
}

// atType reports whether a type starts at the current token.
func (p *parser) atType() bool {
	switch p.tok {
	case tokLocal, '[', '{', '<':
		return true
	case tokWord:
		return isIntType(p.text) || p.text == "ptr" || keywordTypes[p.text] != nil || p.text == "target"
	}
	return false
}

func isIntType(word string) bool { return len(word) > 1 && word[0] == 'i' && isDigit(word[1]) }

// keywords consumes the flags and attributes that stand before a type, and returns them.
func (p *parser) keywords() string {
	start := p.start
	for (p.tok == tokWord || p.tok == tokString) && !p.atType() {
		p.attribute()
	}
	return p.since(start)
}

func (p *parser) typ() *Type {
	outer := p.depth
	p.enter()
	t := p.baseType()
	for {
		switch {
		case p.m.typeBytes > maxTypeBytes+len(p.m.src):
			p.fail("the module's types are too large: written out, they pass " + strconv.Itoa(maxTypeBytes>>20) + " MiB")
		case p.tok == '*' || p.at("addrspace"):
			if t == Void || t == Label || t == Metadata {
				p.fail("there are no pointers to " + t.text)
			}
			space := p.addrSpace(0)
			p.expect('*')
			t = p.m.PointerIn(t, space)
		case p.tok == '(':
			t = p.funcType(t)
		default:
			p.depth = outer
			return t
		}
		p.enter()
	}
}

// addrSpace consumes "addrspace(n)", if it is there.
func (p *parser) addrSpace(absent int) int {
	if !p.acceptWord("addrspace") {
		return absent
	}
	p.expect('(')
	pos, n := p.pos(), p.count()
	if n > maxAddrSpace {
		p.failAt(pos, "an address space is a number of 24 bits")
	}
	p.expect(')')
	return int(n)
}

func (p *parser) baseType() *Type {
	switch p.tok {
	case tokWord:
		return p.wordType()
	case tokLocal:
		return p.namedType()
	case '[':
		p.next()
		n, elem := p.lengthAndElement()
		p.expect(']')
		return p.m.ArrayOf(n, elem)
	case '{':
		return p.m.StructOf(false, p.fields()...)
	case '<':
		p.next()
		if p.tok == '{' {
			fields := p.fields()
			p.expect('>')
			return p.m.StructOf(true, fields...)
		}
		scalable := p.acceptWord("vscale")
		if scalable {
			p.expectWord("x")
		}
		pos := p.pos()
		n, elem := p.lengthAndElement()
		if n == 0 || n > maxLanes || elem.Kind != KindInt && elem.Kind != KindFloat && elem.Kind != KindPointer {
			p.failAt(pos, "a vector holds one or more integers, floats or pointers")
		}
		p.expect('>')
		return p.m.VectorOf(n, elem, scalable)
	}
	p.expected("a type")
	return nil
}

func (p *parser) wordType() *Type {
	start, word := p.start, p.text
	switch word {
	case "ptr":
		p.next()
		return p.m.PointerIn(I8, p.addrSpace(0))
	case "i32":
		p.next()
		return I32
	case "i64":
		p.next()
		return I64
	case "target":
		p.attribute()
		return p.m.intern(Type{Kind: KindOther, text: p.since(start)})
	}
	t := keywordTypes[word]
	if t == nil && isIntType(word) {
		if bits, err := strconv.Atoi(word[1:]); err == nil && bits >= 1 && bits <= maxIntBits {
			t = p.m.IntType(bits)
		}
	}
	if t == nil {
		p.expected("a type")
	}
	p.next()
	return t
}

func (p *parser) namedType() *Type {
	text := p.src[p.start:p.end]
	if len(text) != len(p.text)+1 {
		text = "%" + p.text
	}
	t := p.m.types[text]
	if t == nil {
		if !p.top {
			p.fail("undefined type " + text)
		}
		t = p.m.intern(Type{Kind: KindStruct, Opaque: true, Name: p.text, text: text})
		p.mentions[text] = p.pos()
	}
	p.next()
	return t
}

func (p *parser) lengthAndElement() (int64, *Type) {
	n := p.count()
	p.expectWord("x")
	return n, p.valueType()
}

// valueType reads the type of something that can be stored or passed.
func (p *parser) valueType() *Type {
	pos := p.pos()
	t := p.typ()
	if t.Kind == KindVoid || t.Kind == KindFunc {
		p.failAt(pos, "no value has the type "+t.text)
	}
	return t
}

func (p *parser) fields() (fields []*Type) {
	p.expect('{')
	p.list('}', func() { fields = append(fields, p.valueType()) })
	return fields
}

func (p *parser) funcType(result *Type) *Type {
	var params []*Type
	variadic := false
	p.expect('(')
	p.list(')', func() {
		if variadic {
			p.expected("')'")
		}
		if variadic = p.accept(tokDots); !variadic {
			params = append(params, p.valueType())
		}
	})
	return p.m.FuncOf(result, variadic, params...)
}

// typeDefinition reads "%name = type ...".
func (p *parser) typeDefinition() {
	pos := p.pos()
	t := p.namedType()
	if _, undefined := p.mentions[t.text]; !undefined {
		p.failAt(pos, t.text+" is defined twice")
	}
	usedBefore := p.mentions[t.text] != pos
	delete(p.mentions, t.text)
	p.expect('=')
	p.expectWord("type")
	if !p.acceptWord("opaque") {
		body := p.typ()
		if body.Kind != KindStruct || body.Name != "" { // another name for a type
			if len(body.text) > maxAliasBytes {
				p.failAt(pos, "a named type that is no struct can be at most "+strconv.Itoa(maxAliasBytes)+" bytes long")
			}
			if usedBefore || body.names(t) {
				p.failAt(pos, t.text+" is used before its definition, so it must be a struct")
			}
			p.m.types[t.text] = body
			return
		}
		t.Opaque, t.Packed, t.Fields = false, body.Packed, body.Fields
	}
	p.m.structs = append(p.m.structs, t)
	p.structPos = append(p.structPos, pos)
}

// names reports whether the text of t names the given struct.
func (t *Type) names(named *Type) bool {
	if t == nil || t.Name != "" {
		return t == named
	}
	return t.Elem.names(named) || slices.ContainsFunc(t.Fields, func(field *Type) bool { return field.names(named) })
}

// checkStructs refuses a struct that holds itself, or others to a depth past the limit.
func (p *parser) checkStructs() {
	heights := map[*Type]int{}
	var height func(t *Type, depth int) int
	height = func(t *Type, depth int) int {
		if !t.IsAggregate() {
			return 0
		}
		if depth > MaxNesting {
			return depth
		}
		h, known := heights[t]
		if known {
			return h
		}
		heights[t] = MaxNesting + 1
		if t.Kind == KindArray {
			h = height(t.Elem, depth+1)
		}
		for _, field := range t.Fields {
			h = max(h, height(field, depth+1))
		}
		heights[t] = h + 1
		return h + 1
	}
	for i, t := range p.m.structs {
		if height(t, 0) > MaxNesting {
			p.failAt(p.structPos[i], t.text+" holds itself, or is nested more than "+strconv.Itoa(MaxNesting)+" deep")
		}
	}
}
