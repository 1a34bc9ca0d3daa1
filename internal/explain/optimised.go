package explain

// This file reads from the optimised IR what LLVM's remarks leave unsaid.

import (
	"cmp"
	"slices"
	"strings"

	"fullrestrict/ir"
)

type optimised struct {
	// checked holds a place in each loop that has run-time overlap checks, by symbol.
	checked map[string][]*ir.Node
	// constructs holds the loops and the memory intrinsics of some functions, by symbol.
	constructs map[string][]construct
	// stores holds those that a loop still makes to an address that it does not change.
	stores []steadyStore
}

// A construct is a loop or what took a loop's place. Unlike a remark, it knows where it was inlined.
type construct struct {
	loc *ir.Node
	// widths holds those of the vectors in a vector loop.
	widths []int
}

type steadyStore struct {
	function string
	loop, at ir.Location
}

// readOptimised finds the overlap checks of all functions, and the steady stores and the constructs of some.
func readOptimised(text []byte, wanted map[string]bool) (o optimised, err error) {
	m, err := ir.Parse("LLVM's output", text)
	if err != nil {
		return o, err
	}
	o.checked, o.constructs = map[string][]*ir.Node{}, map[string][]construct{}
	for _, fn := range m.Funcs {
		name := ir.Unquote(fn.Name)
		if !wanted[name] && !namesCheck(fn.Source()) {
			continue
		}
		if err := fn.Load(); err != nil {
			return o, err
		}
		loops := ir.NewCFG(fn).Loops()
		o.checked[name] = checks(fn, loops)
		if wanted[name] {
			o.stores = append(o.stores, steadyStores(fn, loops)...)
			o.constructs[name] = constructs(fn, loops)
		}
	}
	return o, nil
}

func constructs(fn *ir.Func, loops *ir.Loops) (found []construct) {
	for _, l := range loops.All {
		c := construct{loc: startOf(l)}
		for v := range l.Header.Instrs() {
			t := v.Type
			if v.Op == ir.OpStore {
				t = v.AccessType()
			}
			if strings.HasPrefix(l.Header.Name, "vector.body") && t != nil && t.Kind == ir.KindVector {
				c.widths = union(c.widths, int(t.Len))
			}
		}
		found = append(found, c)
	}
	for v := range fn.Instrs() {
		if v.IsMemIntrinsic() {
			found = append(found, construct{loc: v.Loc()})
		}
	}
	return found
}

// startOf returns the location of an optimised loop, which may have lost its own.
func startOf(l *ir.Loop) *ir.Node {
	if start := loopStart(l); start.Location().Line > 0 {
		return start
	}
	return l.Header.Last().Loc()
}

// checkNames holds how the vectoriser names the block and the results of its overlap checks.
var checkNames = []string{"vector.memcheck", "found.conflict", "diff.check", "conflict.rdx"}

func namesCheck(text string) bool {
	return slices.ContainsFunc(checkNames, func(name string) bool { return strings.Contains(text, name) })
}

func checks(fn *ir.Func, loops *ir.Loops) (places []*ir.Node) {
	for _, b := range fn.Blocks {
		branch := b.Last()
		if branch.Op != ir.OpBr || len(branch.Args) == 0 {
			continue
		}
		if !namesCheck(b.Name) && !isCheck(branch.Args[0], 4) {
			continue
		}
		// The branch may have lost its place, or been hoisted and got an outer loop's.
		at := branch.Loc()
		if body := vectorBodyAfter(b); body != nil && loops.Of(body) != nil {
			at = cmp.Or(startOf(loops.Of(body)), at)
		}
		places = union(places, at)
	}
	return places
}

// vectorBodyAfter returns the nearest vector loop's first block, if it comes within a few steps.
func vectorBodyAfter(b *ir.Block) *ir.Block {
	const steps = 6
	reached := []*ir.Block{b}
	for range steps {
		for _, from := range reached {
			reached = union(reached, from.Last().Targets...)
		}
		if i := slices.IndexFunc(reached[1:], func(b *ir.Block) bool { return strings.HasPrefix(b.Name, "vector.body") }); i >= 0 {
			return reached[1+i]
		}
	}
	return nil
}

// isCheck reports whether a condition is, or is combined from, an overlap check.
func isCheck(v *ir.Value, depth int) bool {
	combines := depth > 0 && v.Type == ir.I1 && v.Op.IsPure() && v.Op != ir.OpPhi
	return namesCheck(v.Name) || combines && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return isCheck(arg, depth-1) })
}

// steadyStores counts a store once, however often unrolling has copied it.
func steadyStores(fn *ir.Func, loops *ir.Loops) (stores []steadyStore) {
	for v := range fn.Instrs() {
		l := loops.Of(v.Block)
		if v.Op == ir.OpStore && l != nil && (v.Addr().Block == nil || !l.Contains(v.Addr().Block)) {
			stores = union(stores, steadyStore{ir.Unquote(fn.Name), loopStart(l).Location(), v.Loc().Location()})
		}
	}
	return stores
}
