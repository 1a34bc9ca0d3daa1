package ir

import "strconv"

func (p *Printer) instr(v *Value) {
	if v.Type != Void {
		p.value(v)
		p.text(" = ")
	}
	switch op := v.Op; {
	case op == OpDebug && v.Call == nil:
		p.debugRecord(v)
		return
	case op == OpDebug || op.IsCall():
		p.call(v)
	case op.IsTerminator() || op.IsPad():
		p.text(op.String())
		p.control(v)
	default:
		p.text(op.String())
		p.word(v.Flags)
		p.operands(v)
	}
	p.attachments(v.Meta, ", !")
}

func (p *Printer) operands(v *Value) {
	if v.Op != OpFence {
		p.text(" ")
	}
	switch op := v.Op; {
	case op.IsBinary(), op == OpICmp, op == OpFCmp:
		p.typed(v.Args[0])
		p.text(", ")
		p.value(v.Args[1])
	case op.IsCast():
		p.typed(v.Args[0])
		p.text(" to ")
		p.text(v.Type.text)
	case op == OpGEP:
		p.text(v.Elem.text)
		p.text(", ")
		p.typedList(v.Args)
	case op == OpPhi:
		p.text(v.Type.text)
		for i, arg := range v.Args {
			if i > 0 {
				p.text(",")
			}
			p.text(" [ ")
			p.value(arg)
			p.text(", %")
			p.name(p.blocks[v.Targets[i].ID])
			p.text(" ]")
		}
	case op >= OpAlloca && op <= OpAtomicRMW:
		p.memory(v)
	default:
		if p.typedList(v.Args); op == OpVAArg {
			p.text(", " + v.Type.text)
		} else if v.Text != "" {
			p.text(", " + v.Text)
		}
	}
}

func (p *Printer) memory(v *Value) {
	args, provenance := v.Args, v.Provenance()
	if provenance != nil {
		args = args[:len(args)-1]
	}
	switch v.Op {
	case OpAlloca:
		p.text(v.Elem.text)
		p.comma(len(args))
	case OpLoad:
		p.text(v.Type.text)
		p.text(", ")
	}
	if p.typedList(args); provenance != nil {
		p.text(", ptr_provenance ")
		p.typed(provenance)
	}
	if p.word(v.Text); v.Align != 0 {
		p.out = strconv.AppendInt(append(p.out, ", align "...), v.Align, 10)
	}
	if v.Op == OpAlloca && v.Type.AddrSpace != 0 {
		p.text(", addrspace(" + strconv.Itoa(v.Type.AddrSpace) + ")")
	}
}

// control prints what follows the opcode of a terminator or an exception pad.
func (p *Printer) control(v *Value) {
	if v.Op != OpUnreachable {
		p.text(" ")
	}
	switch v.Op {
	case OpRet, OpResume, OpBr:
		if p.typedList(v.Args); len(v.Targets) == 0 && len(v.Args) == 0 {
			p.text("void")
		} else if len(v.Targets) > 0 {
			p.comma(len(v.Args))
			p.targets(v.Targets...)
		}
	case OpSwitch:
		for i, arg := range v.Args {
			p.typed(arg)
			p.text(", ")
			if p.targets(v.Targets[i]); i == 0 {
				p.text(" [")
			}
			if p.text("\n  "); i < len(v.Args)-1 {
				p.text("  ")
			}
		}
		p.text("]")
	case OpIndirectBr:
		p.typed(v.Args[0])
		p.text(", [")
		p.targets(v.Targets...)
		p.text("]")
	case OpLandingPad:
		const indent = "\n          "
		if p.text(v.Type.text); v.Flags != "" {
			p.text(indent + v.Flags)
		}
		for _, clause := range v.Args {
			if clause.Type.Kind == KindArray {
				p.text(indent + "filter ")
			} else {
				p.text(indent + "catch ")
			}
			p.typed(clause)
		}
	case OpCatchPad, OpCleanupPad, OpCatchSwitch, OpCatchRet, OpCleanupRet:
		p.funclet(v)
	}
}

func (p *Printer) funclet(v *Value) {
	if v.Op.IsPad() {
		p.text("within ")
	} else {
		p.text("from ")
	}
	p.value(v.Args[0])
	unwinds, handlers := v.Op == OpCatchSwitch || v.Op == OpCleanupRet, v.Targets
	if unwinds && v.Text == "" {
		handlers = handlers[:len(handlers)-1]
	}
	if v.Op == OpCatchRet {
		p.text(" to ")
		p.targets(handlers...)
	} else if v.Op.IsPad() {
		p.text(" [")
		p.typedList(v.Args[1:])
		p.targets(handlers...)
		p.text("]")
	}
	if unwinds {
		p.text(" unwind " + v.Text)
		p.targets(v.Targets[len(handlers):]...)
	}
}

// metadataOperand prints a node, or a value with its type.
func (p *Printer) metadataOperand(v *Value) {
	if v.Type == Metadata {
		p.value(v)
	} else {
		p.typed(v)
	}
}

func (p *Printer) debugRecord(v *Value) {
	p.text("#dbg_")
	p.text(v.Text)
	p.text("(")
	for _, arg := range v.Args {
		p.metadataOperand(arg)
		p.text(", ")
	}
	p.out = append(v.Loc().appendRef(p.out), ')')
}

func (p *Printer) call(v *Value) {
	c := v.Call
	if v.Flags != "" {
		p.text(v.Flags + " ")
	}
	if v.Op == OpDebug {
		p.text("call void @llvm.dbg." + v.Text + "(")
		for i, arg := range v.Args {
			p.comma(i)
			p.text("metadata ")
			p.metadataOperand(arg)
		}
		p.text(")")
		p.word(c.Attrs)
		return
	}
	p.text(v.Op.String())
	if p.word(c.Prefix); c.Sig != nil {
		p.word(c.Sig.text)
	} else {
		p.word(v.Type.text)
	}
	p.text(" ")
	p.value(v.Callee())
	p.text("(")
	for i, arg := range v.CallArgs() {
		if p.comma(i); c.ArgAttrs[i] == MetadataOperand {
			p.text("metadata ")
			p.typed(arg)
			continue
		}
		p.text(arg.Type.text)
		p.word(c.ArgAttrs[i])
		p.text(" ")
		p.value(arg)
	}
	if v.Text != "" {
		p.comma(len(c.ArgAttrs))
		p.text(v.Text)
	}
	p.text(")")
	p.word(c.Attrs)
	p.bundles(v)
	if v.Op == OpCall {
		return
	}
	p.text("\n          to ")
	if p.targets(v.Targets[0]); v.Op == OpInvoke {
		p.text(" unwind ")
		p.targets(v.Targets[1])
	} else {
		p.text(" [")
		p.targets(v.Targets[1:]...)
		p.text("]")
	}
}

func (p *Printer) bundles(v *Value) {
	if len(v.Call.Bundles) == 0 {
		return
	}
	operands := v.Args[len(v.Call.ArgAttrs):]
	p.text(" [ ")
	for i, b := range v.Call.Bundles {
		p.comma(i)
		p.text(b.Tag + "(")
		p.typedList(operands[:b.Operands])
		p.text(")")
		operands = operands[b.Operands:]
	}
	p.text(" ]")
}
