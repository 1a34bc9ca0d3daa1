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

	related    []*Value // the calls of intrinsics that name a scope
	provenance []*Value // the values known to be on the provenance path
	edgeCounts []int32  // by block ID; all zero between two phis
}

// Verify checks f, if it is loaded: its blocks, the types of its operands,
// that definitions dominate uses, and its use of the dialect. The accessors of
// intrinsics, such as [Value.Scope], may panic in a function that has not passed.
//
// It checks what passes rely on, and leaves attributes, debug information and
// the intrinsics that it does not know to LLVM's own verifier.
func (f *Func) Verify() (err error) {
	if !f.Loaded() {
		return nil
	}
	defer catch(&err)
	c := &verifier{m: f.Module, f: f}
	c.header()
	for _, b := range f.Blocks {
		c.shape(b)
	}
	c.cfg = NewCFG(f)
	if preds := c.cfg.Preds(f.Entry()); len(preds) > 0 {
		c.fail(preds[0].last, "the entry block cannot be branched to")
	}
	for _, b := range f.Blocks {
		for v := b.first; v != nil; v = v.next {
			c.operands(v)
			c.types(v)
			c.edges(v)
			c.dialect(v)
		}
	}
	c.declarations()
	c.provenancePath()
	return nil
}

func (c *verifier) failAt(pos Pos, message string) {
	panic(c.m.ErrorAt(pos, message+" (in @"+c.f.Name+")"))
}

func (c *verifier) fail(v *Value, message string) {
	if v.Pos == 0 { // a pass made it, so it has no line to show
		message += ": " + NewPrinter(c.f).Instr(v)
	}
	c.failAt(v.Pos, message)
}

func (c *verifier) check(ok bool, v *Value, message string) {
	if !ok {
		c.fail(v, message)
	}
}

func (c *verifier) header() {
	f := c.f
	if f.Intrinsic != NotIntrinsic {
		c.failAt(f.Pos, "an intrinsic cannot have a body")
	}
	for _, param := range f.Params {
		if !param.Type.isData() {
			c.failAt(param.Pos, "a parameter cannot have the type "+param.Type.text)
		}
	}
	if list := f.Meta.Get(MetaNoAlias); list != nil && (len(list.Fields()) != 1 || !list.isScopeList()) {
		c.failAt(f.Pos, "a function's !noalias must hold exactly one scope, its unknown scope")
	}
}

func (c *verifier) shape(b *Block) {
	if b.last == nil || !b.last.Op.IsTerminator() {
		c.failAt(b.Pos, "a block has no terminator")
	}
	for v := b.first; v != nil; v = v.next {
		leading := v.prev == nil || v.prev.Op == OpPhi
		c.check(leading || v.Op != OpPhi, v, "phis must come first in their block")
		c.check(leading || !v.Op.IsPad(), v, "only phis may precede an exception pad")
		c.check(v == b.last || !v.Op.IsTerminator(), v, "a terminator must end its block")
		for _, target := range v.Targets {
			if target.Func != c.f || target.first == nil {
				c.failAt(v.Pos, "a "+v.Op.String()+" names a block that is not in the function")
			}
		}
	}
}

func (c *verifier) edges(v *Value) {
	if v.Op == OpPhi {
		c.phiEdges(v)
		return
	}
	if v.Op.IsPad() {
		c.check(c.f.Personality != nil, v, "an exception pad needs a personality")
		c.check(v.Block != c.f.Entry(), v, "the entry block cannot be an exception pad")
	}
	for i, target := range v.Targets {
		pad := target.first
		for pad.Op == OpPhi {
			pad = pad.next
		}
		switch {
		case v.Op == OpInvoke && i == 1:
			c.check(pad.Op.IsPad(), v, "an invoke must unwind to an exception pad")
		case v.Op == OpCatchSwitch || v.Op == OpCleanupRet:
			c.check(pad.Op.IsPad() && pad.Op != OpLandingPad, v, "a funclet must unwind to a funclet's pad")
		default:
			c.check(!pad.Op.IsPad(), v, "only an unwind edge may reach an exception pad")
		}
	}
}

func (c *verifier) phiEdges(v *Value) {
	const message = "a phi needs one value for each edge into its block"
	preds := c.cfg.Preds(v.Block)
	c.check(len(v.Targets) == len(preds) && len(v.Args) == len(preds), v, message)
	if c.edgeCounts == nil {
		c.edgeCounts = make([]int32, c.f.numBlocks)
	}
	var twice map[*Block]*Value // the value for each block that has several edges here
	for _, pred := range preds {
		c.edgeCounts[pred.ID]++
	}
	for i, from := range v.Targets {
		c.check(c.edgeCounts[from.ID] > 0, v, message)
		c.check(twice[from] == nil || twice[from] == v.Args[i], v, "a phi has two values for one block")
		if c.edgeCounts[from.ID]--; c.edgeCounts[from.ID] > 0 {
			if twice == nil {
				twice = map[*Block]*Value{}
			}
			twice[from] = v.Args[i]
		}
	}
}

// operands checks that each operand may stand where it does, and has a value there.
func (c *verifier) operands(v *Value) {
	for i, arg := range v.Args {
		callee := v.Op.IsCall() && i == len(v.Args)-1
		switch {
		case arg.Op == OpArgList:
			c.check(v.Op == OpDebug, v, "only a debug record takes a DIArgList")
		case arg.Op == OpAsm:
			c.check(callee, v, "inline assembly can only be called")
		case arg.Op == OpGlobal:
			c.check(callee || arg.Global.Func == nil || !arg.Global.Intrinsic.isKnown(), v, "an intrinsic can only be called")
		case !arg.local:
			if arg.IsUnknownProvenance() && c.onlyAsProvenance(v, i) {
				c.provenance = append(c.provenance, v)
			}
		case arg.Op == OpParam:
			params := c.f.Params
			c.check(int(arg.ID) < len(params) && params[arg.ID] == arg || slices.Contains(params, arg), v, "an operand belongs to another function")
		case arg.Block == nil || arg.Block.Func != c.f:
			c.failAt(v.Pos, "an operand of a "+v.Op.String()+" is not in the function")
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
