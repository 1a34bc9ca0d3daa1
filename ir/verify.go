package ir

import (
	"slices"
	"strconv"
)

// Verify checks every loaded function, and returns the first fault as an [*Error].
func (m *Module) Verify() error {
	for _, f := range m.Funcs {
		if err := f.Verify(); err != nil {
			return err
		}
	}
	return m.err
}

// A verifier checks one function. It reports a fault by panicking with an *Error.
type verifier struct {
	m   *Module
	f   *Func
	cfg *CFG
}

// Verify checks f, if it is loaded: its blocks, the types of its operands,
// that definitions dominate uses, and its use of the dialect.
func (f *Func) Verify() (err error) {
	if !f.Loaded() {
		return nil
	}
	defer catch(&err)
	c := &verifier{m: f.Module, f: f}
	for _, b := range f.Blocks {
		c.shape(b)
	}
	c.cfg = NewCFG(f)
	if preds := c.cfg.Preds(f.Entry()); len(preds) > 0 {
		c.fail(preds[0].last, "the entry block cannot be branched to")
	}
	for _, b := range f.Blocks {
		for v := b.first; v != nil; v = v.next {
			c.types(v)
			c.edges(v)
			c.dominance(v)
		}
	}
	for v := range f.Instrs() {
		c.dialect(v)
	}
	return nil
}

func (c *verifier) fail(v *Value, message string) {
	if v.Pos == 0 {
		message += ": " + NewPrinter(c.f).Instr(v)
	}
	panic(c.m.ErrorAt(v.Pos, message+" (in @"+c.f.Name+")"))
}

func (c *verifier) check(ok bool, v *Value, message string) {
	if !ok {
		c.fail(v, message)
	}
}

func (c *verifier) shape(b *Block) {
	if b.last == nil || !b.last.Op.IsTerminator() {
		panic(c.m.ErrorAt(b.Pos, "a block of @"+c.f.Name+" has no terminator"))
	}
	for v := b.first; v != nil; v = v.next {
		leading := v.prev == nil || v.prev.Op == OpPhi
		c.check(leading || v.Op != OpPhi, v, "phis must come first in their block")
		c.check(leading || !v.Op.IsPad(), v, "only phis may precede an exception pad")
		c.check(v == b.last || !v.Op.IsTerminator(), v, "a terminator must end its block")
	}
}

func (c *verifier) edges(v *Value) {
	if v.Op == OpPhi {
		byID := func(a, b *Block) int { return int(a.ID - b.ID) }
		from, preds := slices.SortedFunc(slices.Values(v.Targets), byID), slices.SortedFunc(slices.Values(c.cfg.Preds(v.Block)), byID)
		c.check(slices.Equal(from, preds), v, "a phi needs one value for each edge into its block")
		return
	}
	c.check(!v.Op.IsPad() || c.f.Personality != nil, v, "an exception pad needs a personality")
	for i, target := range v.Targets {
		c.check(target.Func == c.f && target.first != nil, v, "a target is not in the function")
		pad := target.first
		for pad.Op == OpPhi {
			pad = pad.next
		}
		if v.Op == OpInvoke && i == 1 {
			c.check(pad.Op.IsPad(), v, "an invoke must unwind to an exception pad")
		} else {
			c.check(pad.Op != OpLandingPad, v, "only an invoke's unwind edge may reach a landingpad")
		}
	}
}

func (c *verifier) dominance(v *Value) {
	for i, arg := range v.Args {
		switch {
		case !arg.local || arg.Op == OpArgList:
		case arg.Op == OpParam:
			c.check(slices.Contains(c.f.Params, arg), v, "an operand belongs to another function")
		case arg.Block == nil || arg.Block.Func != c.f:
			panic(c.m.ErrorAt(v.Pos, "an operand of a "+v.Op.String()+" in @"+c.f.Name+" is not in the function"))
		case v.Op == OpDebug:
		case !c.available(arg, v, i):
			c.fail(v, "operand "+strconv.Itoa(i+1)+" is not defined on every path to its use")
		}
	}
}

// available reports whether def has a value wherever operand i of user is needed.
func (c *verifier) available(def, user *Value, i int) bool {
	at := user
	if user.Op == OpPhi {
		at = user.Targets[i].last
	}
	if def.Op != OpInvoke {
		return def == at && user.Op == OpPhi || c.cfg.Precedes(def, at) || !c.cfg.Reachable(at.Block)
	}
	normal := def.Targets[0]
	if at == def && user.Block == normal && user.Op == OpPhi || !c.cfg.Reachable(at.Block) {
		return true
	}
	otherEntry := func(pred *Block) bool { return pred != def.Block && !c.cfg.Dominates(normal, pred) }
	return c.cfg.Dominates(normal, at.Block) && !slices.ContainsFunc(c.cfg.Preds(normal), otherEntry)
}

func (c *verifier) types(v *Value) {
	switch op := v.Op; {
	case op.IsBinary(), op == OpICmp, op == OpFCmp:
		c.check(v.Args[0].Type == v.Args[1].Type, v, "the operands must have one type")
	case op == OpPhi:
		c.check(!slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Type != v.Type }), v, "a phi's values must have its type")
	case op == OpSelect:
		c.check(v.Args[0].Type.Scalar() == I1 && v.Args[1].Type == v.Type && v.Args[2].Type == v.Type, v, "a select takes a condition and two values of one type")
	case op == OpBr:
		c.check(len(v.Args) == 0 || v.Args[0].Type == I1, v, "a branch's condition must be an i1")
	case op == OpRet:
		c.check(len(v.Args) == 0 && c.f.Result() == Void || len(v.Args) == 1 && v.Args[0].Type == c.f.Result(), v, "the function returns another type")
	case op == OpGEP:
		c.check(c.m.gepType(v.Elem, v.Args) == v.Type, v, "the operands of getelementptr do not fit its type")
	case v.AddrIndex() >= 0:
		addr := v.Addr().Type
		c.check(addr.IsPointer() && (addr.Elem == nil || addr.Elem == v.AccessType()), v, "the address must point to the type that is accessed")
	case op.IsCall():
		c.call(v)
	}
}

func (c *verifier) call(v *Value) {
	sig := v.Call.Sig
	if f := v.CalledFunc(); f != nil && f.Intrinsic != NotIntrinsic {
		sig = f.Elem
	} else if callee := v.Callee(); callee.Op != OpAsm && callee.Type.Elem != nil {
		sig = callee.Type.Elem
	}
	if sig == nil {
		return
	}
	args := v.CallArgs()
	fits := sig.Kind == KindFunc && sig.Elem == v.Type && (len(args) == len(sig.Fields) || sig.Variadic && len(args) > len(sig.Fields))
	for i := 0; fits && i < len(sig.Fields); i++ {
		fits = sig.Fields[i] == args[i].Type || sig.Fields[i] == Metadata && v.Call.ArgAttrs[i] == MetadataOperand
	}
	if !fits {
		c.fail(v, "the call does not fit the callee's type "+sig.text)
	}
}
