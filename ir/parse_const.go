package ir

import (
	"errors"
	"strconv"
	"strings"
)

// constantWords holds the keywords, other than opcodes, that start a constant.
var constantWords = map[string]Op{
	"true": OpInt, "false": OpInt, "null": OpNull, "undef": OpUndef, "poison": OpPoison, "zeroinitializer": OpZero,
	"none": OpConst, "c": OpConst, "splat": OpConst, "blockaddress": OpConst, "dso_local_equivalent": OpConst,
	"no_cfi": OpConst, "ptrauth": OpConst, "unknown_provenance": OpConst, "asm": OpAsm,
}

// atConstantWord reports whether the current token is a word that starts a constant.
func (p *parser) atConstantWord() bool {
	return p.tok == tokWord && (constantWords[p.text] != OpInvalid || opByName[p.text].IsPure() || isHexInt(p.text))
}

func isHexInt(word string) bool { return len(word) > 3 && (word[:3] == "u0x" || word[:3] == "s0x") }

// typed reads a type and a value of it.
func (p *parser) typed() *Value { return p.value(p.valueType()) }

// value reads an operand of type t.
func (p *parser) value(t *Type) *Value {
	switch {
	case t == Metadata:
		return p.metadataOperand()
	case p.tok == tokLocal && p.body != nil:
		return p.body.local(t)
	case p.tok == tokNumber:
		return p.number(t)
	}
	return p.constant(t)
}

func (p *parser) number(t *Type) *Value {
	text := p.text
	if known := p.m.constants[constKey{t, text}]; known != nil {
		p.next()
		return known
	}
	p.checkNumber(t)
	p.next()
	if t.Kind == KindInt {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return p.m.Int(t, n)
		}
		if n, err := strconv.ParseUint(text, 10, 64); err == nil && t.Bits <= 64 {
			return p.m.Int(t, int64(n))
		}
	}
	return p.m.Const(t, text)
}

func (p *parser) checkNumber(t *Type) {
	digits := p.text
	if digits[0] == '-' {
		digits = digits[1:]
	}
	integer := digits != ""
	for i := range len(digits) {
		integer = integer && isDigit(digits[i])
	}
	if integer && t.Kind != KindInt || !integer && (t.Kind != KindFloat || !isFloat(p.text)) {
		p.expected("a value of type " + t.text)
	}
}

// isFloat reports whether text is a decimal fraction, or the bits of a float in hexadecimal.
func isFloat(text string) bool {
	if bits, ok := strings.CutPrefix(text, "0x"); ok {
		bits = strings.TrimLeft(bits, "KLMHR")
		return bits != "" && strings.Trim(bits, "0123456789ABCDEFabcdef") == ""
	}
	_, err := strconv.ParseFloat(text, 64)
	return strings.Contains(text, ".") && !errors.Is(err, strconv.ErrSyntax)
}

func (p *parser) constant(t *Type) *Value {
	switch p.tok {
	case tokGlobal:
		return p.global(t)
	case tokNumber:
		return p.number(t)
	}
	p.enter()
	start, pos := p.start, p.pos()
	c := Value{Op: OpConst, Type: t}
	switch {
	case p.tok == '[' || p.tok == '{' || p.tok == '<':
		c.Args = p.aggregate(t)
	case !p.atConstantWord():
		p.expected("a value of type " + t.text)
	case opByName[p.text].IsPure():
		p.constantExpression(&c)
	default:
		word := p.text
		if p.constantWord(&c); !wordFits(word, &c) {
			p.failAt(pos, "expected a value of type "+t.text)
		}
	}
	c.Text = p.since(start)
	p.leave()
	if p.top { // not checked, since its types may be defined later, and so not shared
		return &Value{Op: OpConst, Type: t, Text: c.Text}
	}
	return p.m.constant(&c)
}

// wordFits reports whether a constant that starts with a word can have the type of c.
func wordFits(word string, c *Value) bool {
	switch t := c.Type; word {
	case "undef", "poison", "zeroinitializer":
		return t != Label && t != Metadata && t.Kind != KindVoid && t.Kind != KindFunc
	case "true", "false":
		return t == I1
	case "none":
		return t == Token
	case "c":
		return t.Kind == KindArray && t.Elem == I8
	case "splat":
		return t.Kind == KindVector && len(c.Args) == 1 && c.Args[0].Type == t.Elem
	}
	if isHexInt(word) {
		return c.Type.Kind == KindInt
	}
	return c.Type.IsPointer()
}

func (p *parser) constantWord(c *Value) {
	word := p.text
	if op := constantWords[word]; op != OpInvalid {
		c.Op = op
	}
	p.next()
	switch word {
	case "true":
		c.Int = -1
	case "c":
		p.take(tokString, "a string")
	case "dso_local_equivalent", "no_cfi":
		p.global(nil)
	case "splat", "ptrauth":
		p.expect('(')
		p.list(')', func() { c.Args = append(c.Args, p.constant(p.valueType())) })
	case "blockaddress":
		p.expect('(')
		p.global(nil)
		p.expect(',')
		p.take(tokLocal, "a block")
		p.expect(')')
	case "asm":
		for p.accept(tokWord) {
		}
		p.take(tokString, "assembly text")
		p.expect(',')
		p.take(tokString, "constraints")
	}
}

// global reads the name of a global. Its address must have type t, unless t is nil.
func (p *parser) global(t *Type) *Value {
	pos := p.pos()
	name := p.take(tokGlobal, "a global's name")
	g := p.m.globals[name]
	switch {
	case g != nil && g.declared:
		if t != nil && t != g.Value.Type {
			p.failAt(pos, "@"+name+" has type "+g.Value.Type.text+", not "+t.text)
		}
	case !p.top:
		p.failAt(pos, "undefined global @"+name)
	case g == nil:
		g = p.m.mention(name)
		p.mentions[g.Value.Text] = pos
		fallthrough
	default:
		if g.Value.Type == nil {
			g.Value.Type = t
		}
	}
	return g.Value
}

// aggregate reads the elements of an array, a struct or a vector. It returns only a vector's.
func (p *parser) aggregate(t *Type) (lanes []*Value) {
	pos, closer, kind := p.pos(), token('}'), KindStruct
	switch p.tok {
	case '[':
		closer, kind = ']', KindArray
	case '<':
		closer, kind = '>', KindVector
	}
	p.next()
	packed := closer == '>' && p.accept('{')
	if packed {
		closer, kind = '}', KindStruct
	}
	if t.Kind != kind {
		p.failAt(pos, "expected a value of type "+t.text)
	}
	var n int64
	p.list(closer, func() {
		at := p.pos()
		elem := p.valueType()
		if !t.Opaque && elem != t.Index(n) {
			p.failAt(at, "this element does not fit the type "+t.text)
		}
		n++
		if kind == KindVector {
			lanes = append(lanes, p.constant(elem))
		} else if p.tok == tokNumber { // tables are large, and nothing reads them
			p.checkNumber(elem)
			p.next()
		} else {
			p.constant(elem)
		}
	})
	if packed {
		p.expect('>')
	}
	if !t.Opaque && n != t.Len+int64(len(t.Fields)) {
		p.failAt(pos, "the number of elements does not fit the type "+t.text)
	}
	return lanes
}

func (p *parser) constantExpression(c *Value) {
	pos := p.pos()
	c.Op = opByName[p.text]
	p.next()
	start := p.start
	for p.tok == tokWord {
		if p.at("inrange") {
			p.attribute()
		} else {
			p.next()
		}
	}
	c.Flags = p.since(start)
	p.expect('(')
	if c.Op == OpGEP {
		c.Elem = p.typ()
		p.expect(',')
	}
	p.list(')', func() {
		if p.acceptWord("inrange"); len(c.Args) > 0 && p.accept(tokNumber) {
			return // an index of extractvalue or insertvalue
		}
		c.Args = append(c.Args, p.constant(p.valueType()))
		if c.Op.IsCast() {
			p.expectWord("to")
			if to := p.typ(); to != c.Type {
				p.failAt(pos, "expected a value of type "+c.Type.text+", not "+to.text)
			}
		}
	})
	switch {
	case len(c.Args) == 0:
		p.failAt(pos, "the expression has no operand")
	case c.Op.IsCast() && (len(c.Args) > 1 || !canCast(c.Op, c.Args[0].Type, c.Type)):
		p.failAt(pos, c.Op.String()+" cannot turn "+c.Args[0].Type.text+" into "+c.Type.text)
	case c.Op == OpGEP && !p.top:
		if t := p.gepType(c.Elem, c.Args, pos); t != c.Type {
			p.failAt(pos, "expected a value of type "+c.Type.text+", not "+t.text)
		}
	case c.Op != OpGEP && !c.Op.IsCast(): // no pass looks inside these
		c.Op, c.Args = OpConst, nil
	}
}

// gepType returns the result type of a getelementptr.
func (p *parser) gepType(elem *Type, args []*Value, pos Pos) *Type {
	t := p.m.gepType(elem, args)
	if t == nil {
		p.failAt(pos, "the operands of getelementptr do not fit the type "+elem.text)
	}
	return t
}

func (m *Module) gepType(elem *Type, args []*Value) *Type {
	shape := args[0].Type
	if base := shape.Scalar(); !base.IsPointer() || base.Elem != nil && base.Elem != elem || !elem.isStorable() && len(args) > 1 {
		return nil
	}
	for i, index := range args[1:] {
		if index.Type.Kind == KindVector {
			if shape.Kind == KindVector && !sameShape(shape, index.Type) {
				return nil
			}
			shape = index.Type
		}
		if i > 0 {
			elem = elem.Index(index.fieldNumber())
		}
		if elem == nil || index.Type.Scalar().Kind != KindInt {
			return nil
		}
	}
	return m.shapedLike(shape, m.PointerIn(elem, args[0].Type.Scalar().AddrSpace))
}
