package pass

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

// A callGraph holds the direct calls of a module as they were before any pass.
// Its job is to say which functions' bodies may come to repeat once LLVM has
// inlined, made calls direct, and turned recursion into loops.
type callGraph struct {
	// order holds the defined functions, callees first.
	order []*ir.Func
	nodes map[*ir.Func]*callNode
}

type callNode struct {
	sites   []callSite // that call it
	callees []*ir.Func
	counts  []int // the parameters that some call gives a small constant
	// hidden is set if it may have callers that the graph lacks: its address is taken, or LTO shows it to other modules.
	hidden    bool
	recursive bool
	makesCall bool // it calls something other than an intrinsic
	size      int  // before any cleaning up
	fixed     bool // no pass may change it

	looped, repeats bool // see the methods
	inLoop          bool // a loop in this module leads to it
	reachedHidden   bool // it, or one of its callers at any depth, is hidden
	index, low      int  // for finding cycles
	onStack         bool
}

type callSite struct {
	caller          *ir.Func
	inCycle, forced bool
}

func newCallGraph(m *ir.Module, lto bool) *callGraph {
	g := &callGraph{nodes: map[*ir.Func]*callNode{}}
	var defined []*ir.Func
	for _, f := range m.Funcs {
		if f.Loaded() {
			defined, g.nodes[f] = append(defined, f), &callNode{hidden: lto && !f.Local()}
		}
	}
	mentions := map[*ir.Func]int{}
	for _, global := range m.Globals {
		for other := range m.Mentions(global) {
			mentions[other.Func]++
		}
	}
	for _, f := range defined {
		g.scan(f)
	}
	var stack []*ir.Func
	for _, f := range defined {
		n := g.nodes[f]
		if n.hidden = n.hidden || mentions[f] > len(n.sites); n.index == 0 {
			g.visit(f, &stack)
		}
	}
	for _, f := range slices.Backward(g.order) {
		g.decide(f)
	}
	return g
}

func (g *callGraph) scan(f *ir.Func) {
	n, cfg := g.nodes[f], ir.NewCFG(f)
	n.fixed = f.Attributes().Has("optnone", "naked", "presplitcoroutine", `"coroutine.presplit"`)
	for v := range f.Instrs() {
		operands := v.Args
		n.size += cost(v)
		if v.Op.IsCall() {
			attrs := f.Module.CallAttrs(v)
			n.makesCall = n.makesCall || !v.IsIntrinsic()
			// After a longjmp, control appears where no edge leads.
			n.fixed = n.fixed || attrs.Has("returns_twice") || strings.HasPrefix(v.Callee().Text, "@llvm.eh.sjlj")
			if callee := g.nodes[v.CalledFunc()]; callee != nil {
				callee.sites = append(callee.sites, callSite{f, cfg.InCycle(v.Block), attrs.Has("alwaysinline")})
				for i, arg := range v.CallArgs() {
					if isShortCount(arg) && !slices.Contains(callee.counts, i) {
						callee.counts = append(callee.counts, i)
					}
				}
				n.callees = append(n.callees, v.CalledFunc())
			}
			operands = operands[:len(operands)-1]
		}
		for _, arg := range operands {
			if arg = arg.StripCasts(); arg.Op == ir.OpGlobal && g.nodes[arg.Global.Func] != nil {
				g.nodes[arg.Global.Func].hidden = true
			}
		}
	}
}

// visit orders the functions and finds the recursive ones, by Tarjan's method.
func (g *callGraph) visit(f *ir.Func, stack *[]*ir.Func) {
	n, depth := g.nodes[f], len(*stack)
	n.index = len(g.order) + depth + 1
	n.low, n.onStack, *stack = n.index, true, append(*stack, f)
	for _, callee := range n.callees {
		c := g.nodes[callee]
		if c.index == 0 {
			g.visit(callee, stack)
		}
		if c.onStack {
			n.low, n.recursive = min(n.low, c.low), true
		}
	}
	if n.low == n.index {
		for _, member := range (*stack)[depth:] {
			g.nodes[member].onStack = false
		}
		g.order, *stack = append(g.order, (*stack)[depth:]...), (*stack)[:depth]
	}
}

// decide needs f's callers to be decided, other than those that f calls in turn.
func (g *callGraph) decide(f *ir.Func) {
	n, inlinable := g.nodes[f], !f.Attributes().Has("noinline")
	n.looped, n.reachedHidden = n.hidden && inlinable, n.hidden || n.recursive
	for _, site := range n.sites {
		caller := g.nodes[site.caller]
		again := site.inCycle || caller.repeats || caller.recursive && site.caller != f
		n.looped = n.looped || again && (inlinable || site.forced)
		n.inLoop = n.inLoop || site.inCycle || caller.inLoop && caller.looped
		n.reachedHidden = n.reachedHidden || caller.reachedHidden
	}
	// A cycle of calls that the graph lacks needs a hidden function at or above f, and a way out of f.
	n.repeats = n.looped || n.recursive || n.reachedHidden && n.makesCall
}

// looped reports whether LLVM may inline f into a loop.
func (g *callGraph) looped(f *ir.Func) bool { return g.nodes[f].looped }

// repeats reports whether LLVM may come to see accesses of two executions of f
// side by side. Recursion does that even without inlining, since argument
// promotion moves a load into the calling execution.
func (g *callGraph) repeats(f *ir.Func) bool { return g.nodes[f].repeats }

// sole reports whether f has one call and no other use, so that LLVM inlines it whatever its size.
func (g *callGraph) sole(f *ir.Func) bool {
	return f.Local() && len(g.nodes[f].sites) == 1 && !g.nodes[f].hidden
}

// transformable reports whether f is defined, and passes may change it and use its facts.
func (g *callGraph) transformable(f *ir.Func) bool { return g.nodes[f] != nil && !g.nodes[f].fixed }
