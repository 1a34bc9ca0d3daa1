package pass

// This file is the part of inlining that sends the callee's exceptions to the landing pad of an invoke.

import (
	"slices"

	"fullrestrict/ir"
)

// landingPad returns the landingpad that an invoke unwinds to, or nil if it unwinds to a funclet.
func landingPad(invoke *ir.Value) *ir.Value {
	if start := invoke.Targets[1].Start(); start != nil && start.Prev().Op == ir.OpLandingPad {
		return start.Prev()
	}
	return nil
}

// catchExceptions turns each call in the body that may throw into an invoke of the call's landing pad.
func (in *inlining) catchExceptions(body []*ir.Block) []*ir.Block {
	pad := in.call.Targets[1]
	for i := 0; i < len(body); i++ {
		for v := range body[i].Instrs() {
			if v.Op != ir.OpCall || !in.m.MayUnwind(v) {
				continue
			}
			rest := v.Next().SplitBefore()
			v.Op, v.Flags, v.Targets, body = ir.OpInvoke, "", []*ir.Block{rest, pad}, append(body, rest)
			for phi := range pad.Phis() {
				phi.AddIncoming(phi.Incoming(in.call.Block), v.Block)
			}
			break
		}
	}
	return body
}

// resumeInCaller makes the body's own pads also catch what the call's pad
// catches, and turns each resume into a branch to the code after that pad.
func (in *inlining) resumeInCaller(body []*ir.Block) {
	outer := landingPad(in.call)
	var resumes []*ir.Value
	for _, b := range body {
		if b.Last().Op == ir.OpResume {
			resumes = append(resumes, b.Last())
		}
		if inner := b.Start().Prev(); inner != nil && inner.Op == ir.OpLandingPad {
			if inner.SetArgs(slices.Concat(inner.Args, outer.Args)...); outer.Flags != "" {
				inner.Flags = outer.Flags
			}
		}
	}
	if resumes == nil {
		return
	}
	handler := outer.Next().SplitBefore()
	for v := range outer.Block.Instrs() { // the phis, and the pad
		joined := handler.NewPhi(v.Type)
		v.ReplaceUses(joined)
		joined.AddIncoming(v, outer.Block)
		for _, resume := range resumes {
			if v == outer {
				joined.AddIncoming(resume.Args[0], resume.Block)
			} else {
				joined.AddIncoming(v.Incoming(in.call.Block), resume.Block)
			}
		}
	}
	ir.Builder{Block: outer.Block, Loc: outer.Loc()}.Br(handler)
	for _, resume := range resumes {
		ir.Before(resume).Br(handler)
		resume.Remove()
	}
}
