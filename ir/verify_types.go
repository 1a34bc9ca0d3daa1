package ir

import "slices"

// types checks the types of an instruction's operands and result. The parser
// derives many of these, but an instruction that a pass made has had no check.
func (c *verifier) types(v *Value) {
	c.check(v.Type != Label && v.Type != Metadata, v, "no instruction yields a label or metadata")
	switch op := v.Op; {
	case op.IsCall():
		c.call(v)
	case op >= OpAlloca && op <= OpAtomicRMW:
		c.memory(v)
	case op.IsTerminator():
		c.terminator(v)
	case op.IsCast():
		if from := v.Args[0].Type; !canCast(op, from, v.Type) {
			c.fail(v, op.String()+" cannot turn "+from.text+" into "+v.Type.text)
		}
	case op.IsBinary(), op == OpFNeg, op == OpICmp, op == OpFCmp:
		c.arithmetic(v)
	case op == OpGEP:
		c.check(c.m.gepType(v.Elem, v.Args) == v.Type, v, "the operands of getelementptr do not fit its type")
	case op == OpPhi:
		c.check(v.Type.isData(), v, "a phi cannot choose between tokens")
		c.check(!slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Type != v.Type }), v, "a phi's values must have its type")
	case op == OpSelect:
		cond := v.Args[0].Type
		c.check((cond == I1 || cond.Scalar() == I1 && sameShape(cond, v.Type)) && v.Args[1].Type == v.Type && v.Args[2].Type == v.Type && v.Type.isData(),
			v, "a select takes a condition and two values of one type")
	case op == OpFreeze:
		c.check(v.Args[0].Type == v.Type, v, "a freeze has the type of its operand")
	case op == OpVAArg:
		c.check(v.Args[0].Type.IsPointer(), v, "va_arg takes a pointer")
	case op >= OpExtractElement && op <= OpInsertValue:
		c.element(v)
	}
}

func (c *verifier) arithmetic(v *Value) {
	t := v.Args[0].Type
	c.check(v.Op == OpFNeg || v.Args[1].Type == t, v, "the operands must have one type")
	want := KindInt
	switch v.Op {
	case OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFNeg, OpFCmp:
		want = KindFloat
	}
	if kind := t.Scalar().Kind; kind != want && (v.Op != OpICmp || kind != KindPointer) {
		c.fail(v, v.Op.String()+" does not apply to "+t.text)
	}
	if v.Op != OpICmp && v.Op != OpFCmp {
		c.check(v.Type == t, v, "the result must have the type of the operands")
		return
	}
	c.check(v.Type.Scalar() == I1 && sameShape(v.Type, t), v, "a comparison yields an i1 for each lane")
	known := false
	switch v.Predicate() {
	case "ugt", "uge", "ult", "ule":
		known = true
	case "eq", "ne", "sgt", "sge", "slt", "sle":
		known = v.Op == OpICmp
	case "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "une", "uno", "true":
		known = v.Op == OpFCmp
	}
	c.check(known, v, "the comparison has no such predicate")
}

func (c *verifier) element(v *Value) {
	whole := v.Args[0].Type
	part, index := v.Type, v.Args[len(v.Args)-1]
	if v.Op == OpInsertElement || v.Op == OpInsertValue {
		part = v.Args[1].Type
		c.check(v.Type == whole, v, "an insertion has the type of its first operand")
	}
	switch v.Op {
	case OpShuffleVector:
		c.check(v.Args[1].Type == whole && index.IsConst() && index.Type.Elem == I32 && index.Type.Scalable == whole.Scalable,
			v, "shufflevector takes two vectors of one type and a constant vector of i32")
		for _, lane := range index.Args {
			c.check(lane.Op != OpInt || lane.Int >= -1 && lane.Int < 2*whole.Len, v, "the mask names a lane that neither vector has")
		}
	case OpExtractElement, OpInsertElement:
		c.check(whole.Kind == KindVector && whole.Elem == part && index.Type.Kind == KindInt, v, "the element or the index does not fit the vector")
	default:
		for _, i := range v.Indices() {
			c.check(whole.IsAggregate() && whole.Index(i) != nil, v, "the aggregate has no such element")
			whole = whole.Index(i)
		}
		c.check(whole == part, v, "the element does not fit the aggregate")
	}
}

func (c *verifier) memory(v *Value) {
	if v.Op == OpAlloca {
		c.check(v.Elem.isStorable(), v, "an alloca needs a type with a size")
		c.check(len(v.Args) == 0 || v.Args[0].Type.Kind == KindInt, v, "an alloca's count must be an integer")
		c.check(v.Type.IsPointer() && (v.Type.Elem == nil || v.Type.Elem == v.Elem), v, "an alloca yields a pointer to its type")
		return
	}
	atomic := v.Op != OpLoad && v.Op != OpStore || v.HasFlag("atomic")
	c.check(atomic == (v.Text != ""), v, "an atomic instruction, and no other, needs an ordering")
	if v.Op == OpFence {
		return
	}
	addr, t := v.Addr().Type, v.AccessType()
	c.check(addr.IsPointer() && (addr.Elem == nil || addr.Elem == t), v, "the address must point to the type that is accessed")
	c.check(t.isStorable(), v, "an access needs a type with a size")
	c.check(v.Op != OpCmpXchg || v.Args[2].Type == t, v, "cmpxchg takes two values of one type")
	c.check(v.Provenance() == nil || v.Provenance().Type.IsPointer(), v, "ptr_provenance must be a pointer")
}

func (c *verifier) terminator(v *Value) {
	switch v.Op {
	case OpBr:
		c.check(len(v.Args) == 0 || v.Args[0].Type == I1, v, "a branch's condition must be an i1")
		c.check(len(v.Targets) == len(v.Args)+1, v, "a branch has one target, or a condition and two")
	case OpRet:
		result := c.f.Result()
		c.check(len(v.Args) == 0 && result == Void || len(v.Args) == 1 && v.Args[0].Type == result && result.isData(), v, "the function returns another type")
	case OpIndirectBr:
		c.check(v.Args[0].Type.IsPointer(), v, "indirectbr takes a pointer")
	case OpSwitch:
		c.check(v.Args[0].Type.Kind == KindInt && len(v.Args) == len(v.Targets), v, "a switch takes an integer, and a target for each case")
		seen := make(map[*Value]bool, len(v.Args))
		for _, value := range v.Args[1:] {
			c.check(value.IsConst() && value.Type == v.Args[0].Type && value.Op != OpUndef && value.Op != OpPoison,
				v, "a case must be a constant of the switch's type")
			c.check(!seen[value], v, "the switch has one case twice")
			seen[value] = true
		}
	}
}

func (c *verifier) call(v *Value) {
	sig, callee := v.Call.Sig, v.Callee()
	c.check(callee.Type.IsPointer(), v, "the callee must be a pointer")
	if f := v.CalledFunc(); f != nil && f.Intrinsic != NotIntrinsic {
		sig = f.Elem
	} else if callee.Op != OpAsm && callee.Type.Elem != nil {
		sig = callee.Type.Elem
	}
	if sig == nil {
		return
	}
	args := v.CallArgs()
	fits := sig.Kind == KindFunc && sig.Elem == v.Type && (len(args) == len(sig.Fields) || sig.Variadic && len(args) > len(sig.Fields))
	for i := 0; fits && i < len(sig.Fields); i++ {
		if fits = sig.Fields[i] == args[i].Type; v.Call.ArgAttrs[i] == MetadataOperand {
			fits = sig.Fields[i] == Metadata
		}
	}
	if !fits {
		c.fail(v, "the call does not fit the callee's type "+sig.text)
	}
}

// sameShape reports whether two types are both scalars, or vectors of one length.
func sameShape(a, b *Type) bool {
	if a.Kind != KindVector || b.Kind != KindVector {
		return a.Kind != KindVector && b.Kind != KindVector
	}
	return a.Len == b.Len && a.Scalable == b.Scalable
}

// canCast reports whether a cast instruction may turn one type into another.
func canCast(op Op, from, to *Type) bool {
	x, y := from.Scalar(), to.Scalar()
	if op == OpBitcast {
		if x.IsPointer() || y.IsPointer() {
			return x.Kind == y.Kind && x.AddrSpace == y.AddrSpace && max(from.Len, 1) == max(to.Len, 1) && from.Scalable == to.Scalable
		}
		return from == to && from.Kind == KindOther && from.isData() ||
			x.Bits > 0 && max(from.Len, 1)*int64(x.Bits) == max(to.Len, 1)*int64(y.Bits) && from.Scalable == to.Scalable
	}
	between := func(a, b Kind) bool { return x.Kind == a && y.Kind == b && sameShape(from, to) }
	switch op {
	case OpTrunc:
		return between(KindInt, KindInt) && x.Bits > y.Bits
	case OpZExt, OpSExt:
		return between(KindInt, KindInt) && x.Bits < y.Bits
	case OpFPTrunc:
		return between(KindFloat, KindFloat) && x.Bits > y.Bits
	case OpFPExt:
		return between(KindFloat, KindFloat) && x.Bits < y.Bits
	case OpFPToUI, OpFPToSI:
		return between(KindFloat, KindInt)
	case OpUIToFP, OpSIToFP:
		return between(KindInt, KindFloat)
	case OpPtrToInt, OpPtrToAddr:
		return between(KindPointer, KindInt)
	case OpIntToPtr:
		return between(KindInt, KindPointer)
	}
	return between(KindPointer, KindPointer) && x.AddrSpace != y.AddrSpace
}
