package ir

import (
	"strconv"
	"strings"
)

// push adds an operand to the instruction being read.
func (p *bodyParser) push(v *Value) *Value {
	p.stack = append(p.stack, v)
	return v
}

// operand reads a type and a value of it.
func (p *bodyParser) operand() *Value {
	if p.at("metadata") {
		p.expected("a value")
	}
	return p.push(p.typed())
}

// operands reads n operands with their types.
func (p *bodyParser) operands(n int) []*Value {
	for i := range n {
		if i > 0 {
			p.expect(',')
		}
		p.operand()
	}
	return p.stack
}

// more consumes a comma, unless an attachment follows it.
func (p *bodyParser) more() bool {
	if p.tok != ',' {
		return false
	}
	saved := p.lexer
	if p.next(); p.tok == tokMeta {
		p.lexer = saved
		return false
	}
	return true
}

// operation reads an instruction from its opcode up to its attachments.
func (p *bodyParser) operation(v *Value) {
	if p.at("tail") || p.at("musttail") || p.at("notail") {
		v.Flags = p.text
		if p.next(); !p.at("call") {
			p.expected("'call'")
		}
	}
	if v.Op = opByName[p.text]; v.Op == OpInvalid || p.tok != tokWord {
		p.expected("an instruction")
	}
	p.next()
	switch op := v.Op; {
	case op.IsCall():
		p.call(v)
	case op.IsTerminator():
		p.terminator(v)
	case op.IsPad():
		p.pad(v)
	case op >= OpAlloca && op <= OpAtomicRMW:
		p.memory(v)
	default:
		v.Flags = p.keywords()
		p.computation(v)
	}
}

func (p *bodyParser) computation(v *Value) {
	switch op := v.Op; {
	case op.IsBinary(), op == OpICmp, op == OpFCmp:
		v.Type = p.operand().Type
		p.expect(',')
		p.push(p.value(v.Type))
		if !op.IsBinary() {
			v.Type = p.m.shapedLike(v.Type, I1)
		}
	case op.IsCast():
		p.operand()
		p.expectWord("to")
		v.Type = p.valueType()
	case op == OpGEP:
		v.Elem = p.typ()
		p.expect(',')
		for p.operand(); p.more(); {
			p.operand()
		}
		v.Type = p.gepType(v.Elem, p.stack, v.Pos)
	case op == OpPhi:
		v.Type = p.valueType()
		for more := p.tok == '['; more; more = p.more() {
			p.expect('[')
			p.push(p.value(v.Type))
			p.expect(',')
			v.Targets = append(v.Targets, p.blockName())
			p.expect(']')
		}
	case op == OpFNeg, op == OpFreeze:
		v.Type = p.operand().Type
	case op == OpSelect:
		v.Type = p.operands(3)[1].Type
	case op == OpVAArg:
		p.operand()
		p.expect(',')
		v.Type = p.valueType()
	case op == OpExtractValue:
		v.Type = p.indices(v, p.operand().Type)
	case op == OpInsertValue:
		if v.Type = p.operands(2)[0].Type; p.indices(v, v.Type) != p.stack[1].Type {
			p.failAt(v.Pos, "the inserted value does not fit the type "+v.Type.text)
		}
	default:
		p.vectorOperation(v)
	}
}

func (p *bodyParser) vectorOperation(v *Value) {
	count := 3
	if v.Op == OpExtractElement {
		count = 2
	}
	args := p.operands(count)
	if v.Type = args[0].Type; v.Type.Kind != KindVector || v.Op == OpShuffleVector && args[2].Type.Kind != KindVector {
		p.failAt(v.Pos, v.Op.String()+" needs vectors")
	}
	switch v.Op {
	case OpExtractElement:
		v.Type = v.Type.Elem
	case OpShuffleVector:
		v.Type = p.m.shapedLike(args[2].Type, v.Type.Elem)
	}
}

// indices reads the indices into an aggregate, and returns the type that they select.
func (p *bodyParser) indices(v *Value, t *Type) *Type {
	var texts []string
	for more := p.accept(','); more || texts == nil; more = p.more() {
		pos, i := p.pos(), p.count()
		if !t.IsAggregate() || t.Index(i) == nil || t.Kind == KindArray && i >= t.Len {
			p.failAt(pos, t.text+" has no element "+strconv.FormatInt(i, 10))
		}
		t, texts = t.Index(i), append(texts, strconv.FormatInt(i, 10))
	}
	v.Text = strings.Join(texts, ", ")
	return t
}

func (p *bodyParser) memory(v *Value) {
	if v.Op != OpFence {
		v.Flags = p.keywords()
	}
	switch v.Op {
	case OpAlloca:
		v.Elem = p.valueType()
	case OpLoad:
		v.Type = p.valueType()
		p.expect(',')
		p.operand()
	case OpStore:
		p.operands(2)
	case OpCmpXchg:
		v.Type = p.m.StructOf(false, p.operands(3)[1].Type, I1)
	case OpAtomicRMW:
		v.Type = p.operands(2)[1].Type
	}
	space, provenance := p.m.Layout.AllocaSpace, v.Op == OpLoad || v.Op == OpStore
	for p.ordering(v); p.more(); p.ordering(v) {
		switch {
		case p.acceptWord("align"):
			pos := p.pos()
			if v.Align = p.count(); v.Align == 0 || v.Align > 1<<32 || v.Align&(v.Align-1) != 0 {
				p.failAt(pos, "an alignment is a power of two, up to 2^32")
			}
		case provenance && (p.acceptWord("ptr_provenance") || p.acceptWord("noalias_sidechannel")):
			p.operand()
			provenance = false
		case v.Op == OpAlloca && p.at("addrspace"):
			space = p.addrSpace(0)
		case v.Op == OpAlloca && len(p.stack) == 0:
			p.operand()
		default:
			p.expected("'align' or an attachment")
		}
	}
	if v.Op == OpAlloca {
		v.Type = p.m.PointerIn(v.Elem, space)
	}
}

// ordering consumes an atomic instruction's scope and orderings, if they stand here.
func (p *bodyParser) ordering(v *Value) {
	start := p.start
	for p.tok == tokWord {
		switch p.text {
		case "syncscope", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst":
			p.attribute()
			v.Text = p.since(start)
		default:
			return
		}
	}
}

func (p *bodyParser) terminator(v *Value) {
	target := func() { v.Targets = append(v.Targets, p.target()) }
	switch v.Op {
	case OpRet:
		if t := p.typ(); t != Void {
			p.push(p.value(t))
		}
	case OpBr:
		if !p.at("label") {
			p.operand()
			p.expect(',')
			target()
			p.expect(',')
		}
		target()
	case OpSwitch:
		p.operand()
		p.expect(',')
		target()
		for p.expect('['); !p.accept(']'); target() {
			p.operand()
			p.expect(',')
		}
	case OpIndirectBr:
		p.operand()
		p.expect(',')
		p.expect('[')
		p.list(']', target)
	case OpResume:
		p.operand()
	case OpCatchSwitch:
		v.Type = Token
		p.expectWord("within")
		p.push(p.value(Token))
		p.expect('[')
		p.list(']', target)
		p.unwind(v)
	case OpCatchRet, OpCleanupRet:
		p.expectWord("from")
		if p.push(p.value(Token)); v.Op == OpCleanupRet {
			p.unwind(v)
		} else {
			p.expectWord("to")
			target()
		}
	}
}

func (p *bodyParser) unwind(v *Value) {
	if p.expectWord("unwind"); p.acceptWord("to") {
		p.expectWord("caller")
		v.Text = "to caller"
	} else {
		v.Targets = append(v.Targets, p.target())
	}
}

func (p *bodyParser) pad(v *Value) {
	if v.Op == OpLandingPad {
		if v.Type = p.valueType(); p.acceptWord("cleanup") {
			v.Flags = "cleanup"
		}
		for p.acceptWord("catch") || p.acceptWord("filter") {
			p.operand()
		}
		return
	}
	v.Type = Token
	p.expectWord("within")
	p.push(p.value(Token))
	p.expect('[')
	p.list(']', func() { p.operand() })
}

// debugRecord reads "#dbg_kind(operands..., location)".
func (p *bodyParser) debugRecord(v *Value) {
	kind, ok := strings.CutPrefix(p.text, "dbg_")
	if !ok {
		p.expected("an instruction")
	}
	p.next()
	p.expect('(')
	p.list(')', func() { p.push(p.metadataOperand()) })
	last := len(p.stack) - 1
	if last < 1 || p.stack[last].Node == nil {
		p.failAt(v.Pos, "a debug record ends with its location")
	}
	v.Op, v.Text = OpDebug, kind
	v.Meta = carve(&p.slab.meta, 1, p.slab.chunk)
	v.Meta[0], p.stack = Attachment{"dbg", p.stack[last].Node}, p.stack[:last]
	p.checkDebug(v)
}

func (p *bodyParser) checkDebug(v *Value) {
	if v.Text == "label" && (len(p.stack) != 1 || p.stack[0].Node == nil) {
		p.failAt(v.Pos, "a debug label takes one node")
	}
	if v.Text != "label" && (len(p.stack) < 3 || p.stack[1].Node == nil || p.stack[2].Node == nil) {
		p.failAt(v.Pos, "a debug record takes a value, a variable and an expression")
	}
}
