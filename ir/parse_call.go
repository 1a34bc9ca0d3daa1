package ir

import "strings"

// call reads a call, an invoke or a callbr, after its opcode.
func (p *bodyParser) call(v *Value) {
	c := &Call{Prefix: p.keywords()}
	v.Call = c
	if v.Type = p.typ(); v.Type.Kind == KindFunc {
		c.Sig, v.Type = v.Type, v.Type.Elem
	}
	// The type of the callee follows from the arguments, so it is read after them.
	atCallee := p.lexer
	p.skipCallee()
	p.expect('(')
	for more := p.tok != ')'; more; more = p.accept(',') {
		if p.accept(tokDots) { // a musttail call passes its own on
			v.Text = "..."
			break
		}
		t, attrs := p.valueType(), ""
		if t != Metadata {
			attrs = p.argAttrs()
		}
		if arg := p.push(p.value(t)); arg.Type != t {
			attrs = MetadataOperand
		}
		c.ArgAttrs = append(c.ArgAttrs, attrs)
	}
	p.expect(')')
	afterArgs := p.lexer
	p.lexer = atCallee
	callee := p.callee(v)
	p.lexer = afterArgs

	start := p.start
	for (p.tok == tokHash && isDigit(p.text[0]) || !p.newline && (p.tok == tokString || p.tok == tokWord && opByName[p.text] == OpInvalid)) && !p.at("to") {
		p.attribute()
	}
	c.Attrs = p.since(start)
	if p.accept('[') {
		p.list(']', func() { c.Bundles = append(c.Bundles, p.bundle()) })
	}
	if kind, ok := strings.CutPrefix(callee.Text, "@llvm.dbg."); ok && v.Op == OpCall && v.Type == Void && c.Bundles == nil {
		v.Op, v.Text = OpDebug, kind
		p.checkDebug(v)
		return
	}
	p.push(callee)
	p.callTargets(v)
}

// skipCallee moves to the ( that opens the arguments.
func (p *bodyParser) skipCallee() {
	switch {
	case p.accept(tokGlobal), p.accept(tokLocal):
	case p.at("asm"):
		p.constantWord(new(Value))
	case p.tok == tokWord && opByName[p.text].IsPure():
		for p.accept(tokWord) {
		}
		if p.tok == '(' {
			p.skipGroup()
		}
	default:
		p.constant(Ptr)
	}
}

// callee reads what v calls, given that its arguments are on the stack.
func (p *bodyParser) callee(v *Value) *Value {
	if p.tok == tokGlobal {
		if p.m.globals[p.text] == nil && strings.HasPrefix(p.text, "llvm.") { // intrinsics need no declaration
			p.m.globals[p.text] = p.m.Declare(p.m.specName(p.text), p.signature(v), "").Global
		}
		return p.global(nil)
	}
	if p.tok == tokLocal {
		if known := p.values.get(p.text, p.limit()); known != nil && known.Type.IsPointer() {
			return p.local(known.Type)
		}
	}
	if p.at("asm") {
		return p.constant(Ptr)
	}
	return p.value(p.m.PointerIn(p.signature(v), p.m.Layout.ProgramSpace))
}

func (p *bodyParser) signature(v *Value) *Type { return p.m.signature(v, p.stack) }

// Signature returns the function type that a call gives its callee.
func (m *Module) Signature(call *Value) *Type { return m.signature(call, call.CallArgs()) }

func (m *Module) signature(call *Value, args []*Value) *Type {
	if call.Call.Sig != nil {
		return call.Call.Sig
	}
	params := make([]*Type, len(args))
	for i, arg := range args {
		if params[i] = arg.Type; call.Call.ArgAttrs[i] == MetadataOperand {
			params[i] = Metadata
		}
	}
	return m.FuncOf(call.Type, false, params...)
}

func (p *bodyParser) bundle() Bundle {
	b := Bundle{Tag: p.take(tokString, "a bundle's tag")}
	p.expect('(')
	p.list(')', func() {
		p.push(p.typed())
		b.Operands++
	})
	return b
}

func (p *bodyParser) callTargets(v *Value) {
	if v.Op == OpCall {
		return
	}
	target := func() { v.Targets = append(v.Targets, p.target()) }
	p.expectWord("to")
	if target(); v.Op == OpInvoke {
		p.expectWord("unwind")
		target()
	} else {
		p.expect('[')
		p.list(']', target)
	}
}
