package pass

// This file says when a call can be inlined without changing what the program means.

import (
	"slices"
	"strconv"
	"strings"

	"fullrestrict/ir"
)

// A shape is what the inliner needs to know about a function's body.
type shape struct {
	// size counts the instructions that are likely to become code.
	size int
	// unmovable is set if the body means something else in another frame.
	unmovable bool
	cyclic    bool
	// loops is set if it has restrict pointers and a real loop, and bounds holds the parameters that such loops' exits test.
	loops    bool
	bounds   []*ir.Value
	opaque   bool // it calls a function that returns and whose effects are not known
	declares bool // it has a decl
	unknown  bool // it reads a restrict pointer in an unknown scope
	returns  bool // it returns one
}

// frameIntrinsics start the names of the intrinsics that depend on the frame, or on the function, that they are in.
var frameIntrinsics = []string{
	"llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.frameaddress", "llvm.sponentry", "llvm.localescape", "llvm.va_start",
	"llvm.stacksave", "llvm.stackrestore", "llvm.coro.", "llvm.instrprof.", "llvm.eh.", "llvm.gcroot", "llvm.icall.",
	"llvm.experimental.deoptimize", "llvm.experimental.guard", "llvm.experimental.convergence", "llvm.call.preallocated", "llvm.seh.",
}

func (u *unit) measure(f *ir.Func) *shape {
	s, g := &shape{}, ir.NewCFG(f)
	for _, b := range f.Blocks {
		s.cyclic = s.cyclic || g.InCycle(b)
		s.unmovable = s.unmovable || b.AddressTaken
		for v := range b.Instrs() {
			s.size += cost(v)
			s.unmovable = s.unmovable || !movable(v)
			s.declares = s.declares || v.Intrinsic() == ir.NoAliasDecl
			s.unknown = s.unknown || v.IsRestrict() && v.Decl() == nil
			s.opaque = s.opaque || v.Op.IsCall() && u.calls.Effects(v).Opaque && !f.Module.CallAttrs(v).Has("noreturn")
		}
	}
	returned, _ := classifyUnknown(f)
	if s.returns = len(returned) > 0; !s.cyclic || !s.declares && !s.unknown {
		return s
	}
	a := u.analyze(f)
	loops := a.CFG.Loops()
	short := shortLoops(a, loops, u.Size)
	for _, l := range loops.All {
		s.loops = s.loops || short[l] == nil
		for _, b := range l.Blocks {
			if exit := b.Last(); short[l] == nil && exit.Op == ir.OpBr && slices.ContainsFunc(exit.Targets, func(to *ir.Block) bool { return !l.Contains(to) }) {
				s.noteBounds(exit, 5)
			}
		}
	}
	return s
}

func (s *shape) noteBounds(v *ir.Value, depth int) {
	for _, arg := range v.Args {
		if arg.Op == ir.OpParam {
			s.bounds = append(s.bounds, arg)
		} else if depth > 0 && (arg.Op.IsPure() || arg.Op == ir.OpPhi) {
			s.noteBounds(arg, depth-1)
		}
	}
}

func isShortCount(v *ir.Value) bool { return v.Op == ir.OpInt && v.Int <= 4*maxTrips }

// shortAt reports whether a call's arguments may make the body's real loops short, now or once its caller is inlined in turn.
func (u *unit) shortAt(call *ir.Value, s *shape) bool {
	caller := call.Block.Func
	return slices.ContainsFunc(s.bounds, func(param *ir.Value) bool {
		arg := call.Args[slices.Index(call.CalledFunc().Params, param)]
		return isShortCount(arg) || u.graph.looped(caller) && slices.Contains(u.graph.nodes[caller].counts, slices.Index(caller.Params, arg))
	})
}

// cost estimates an instruction's size as LLVM's inliner does, in instructions.
func cost(v *ir.Value) int {
	switch in := v.Intrinsic(); {
	case v.IsDebug(), v.IsLifetime(), in.IsDialect(), in == ir.ScopeDecl:
		return 0
	case v.Op.IsCall() && in == ir.NotIntrinsic:
		return 5 + len(v.Args)
	case v.Op == ir.OpGEP && !slices.ContainsFunc(v.Args[1:], func(index *ir.Value) bool { return !index.IsConst() }):
		return 0
	}
	switch v.Op {
	case ir.OpPhi, ir.OpAlloca, ir.OpBitcast, ir.OpTrunc, ir.OpSExt, ir.OpZExt, ir.OpRet, ir.OpUnreachable, ir.OpExtractValue, ir.OpInsertValue:
		return 0
	case ir.OpBr, ir.OpSwitch:
		return len(v.Args)
	}
	return 1
}

func movable(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAlloca:
		return v.Block == v.Block.Func.Entry() && v.Flags == "" && (len(v.Args) == 0 || v.Args[0].IsConst())
	case ir.OpIndirectBr, ir.OpCallBr, ir.OpCatchSwitch, ir.OpCleanupPad, ir.OpVAArg:
		return false
	case ir.OpCall, ir.OpInvoke:
		name := strings.TrimPrefix(v.Callee().Text, "@")
		frame := slices.ContainsFunc(frameIntrinsics, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		return !frame && v.Flags != "musttail" && !v.Block.Func.Module.CallAttrs(v).Has("noduplicate", "convergent")
	}
	return true
}

// callable reports whether a call may be inlined, whatever its callee's body holds.
func (u *unit) callable(call *ir.Value) bool {
	f, callee, m := call.Block.Func, call.CalledFunc(), u.m
	if !u.graph.transformable(callee) || u.graph.nodes[callee].recursive || callee.Interposable() || callee.Elem.Variadic {
		return false
	}
	if call.Op == ir.OpCallBr || call.Flags == "musttail" || len(call.Call.Bundles) > 0 || m.Signature(call) != callee.Elem || m.CallAttrs(call).Has("noinline") {
		return false
	}
	// The linker may pick another file's library function, and LLVM knows the builtin ones by name.
	if callee.Is("available_externally") && !callee.Attributes().Has("alwaysinline") && !strings.HasPrefix(callee.Name, "_Z") {
		return false
	}
	if (callee.Subprogram() != nil || f.Subprogram() != nil) && call.Loc() == nil || convention(m, call.Call.Prefix) != convention(m, callee.Prefix) {
		return false
	}
	for i, param := range callee.Params {
		attrs := m.ArgAttrs(call, i)
		if attrs.Has("inalloca", "preallocated", "swifterror") || attrs.Has("byval") && (m.AttrType(attrs, "byval") == nil || param.Type.AddrSpace != m.Layout.AllocaSpace) {
			return false
		}
	}
	samePersonality := f.Personality == nil || callee.Personality == nil || f.Personality.Text == callee.Personality.Text
	return samePersonality && compatible(f.Attributes(), callee.Attributes())
}

// fitsAt reports whether a body of some shape may stand in the place of a call.
func (s *shape) fitsAt(call *ir.Value) bool {
	if s.unmovable || call.Op == ir.OpInvoke && landingPad(call) == nil {
		return false
	}
	// An endless loop would become undefined.
	return !s.cyclic || call.CalledFunc().Attributes().Has("mustprogress") || !call.Block.Func.Attributes().Has("mustprogress")
}

func convention(m *ir.Module, prefix string) string {
	for _, a := range m.Attrs(prefix) {
		if strings.HasSuffix(a.Name, "cc") {
			return a.Text
		}
	}
	return ""
}

// harmless holds the attributes in which a caller and a callee may differ.
var harmless = strings.Fields(`alwaysinline inlinehint noinline cold hot optsize minsize mustprogress nounwind uwtable norecurse noreturn
	willreturn nofree nosync nocallback memory readnone readonly writeonly argmemonly speculatable nonlazybind nomerge nobuiltin allocsize
	unnamed_addr local_unnamed_addr comdat align section "frame-pointer" "min-legal-vector-width" "target-features" "tune-cpu"`)

// compatible reports whether a callee's code means the same, and is built the same, under a caller's attributes.
func compatible(caller, callee ir.Attrs) bool {
	covers := func(x, y ir.Attrs) bool {
		return !slices.ContainsFunc(y, func(a ir.Attr) bool { return !slices.Contains(x, a) && !slices.Contains(harmless, a.Name) })
	}
	have, need := caller.Get(`"target-features"`), callee.Get(`"target-features"`)
	if have != need {
		// With other features, a vector that the callee passes on could travel in other registers.
		features := strings.Split(have, ",")
		lacks := slices.ContainsFunc(strings.Split(need, ","), func(feature string) bool { return !slices.Contains(features, feature) })
		if lacks || !callee.Has("alwaysinline") {
			return false
		}
	}
	return covers(caller, callee) && covers(callee, caller)
}

// widenVectors lets a caller use vectors as wide as its callee needs.
func widenVectors(f, callee *ir.Func) {
	const name = `"min-legal-vector-width"`
	attrs := f.Attributes()
	have, _ := strconv.Atoi(attrs.Get(name))
	need, _ := strconv.Atoi(callee.Attributes().Get(name))
	if !attrs.Has(name) || callee.Attributes().Has(name) && need <= have {
		return
	}
	var words []string
	for _, a := range attrs {
		if a.Name != name {
			words = append(words, a.Text)
		} else if need > have { // a function without the attribute may use any width
			words = append(words, name+`="`+strconv.Itoa(need)+`"`)
		}
	}
	f.Attrs = strings.Join(words, " ")
}
