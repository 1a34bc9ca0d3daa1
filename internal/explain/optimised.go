package explain

// This file reads from the optimised IR what LLVM's remarks leave unsaid.

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

type optimised struct {
	// checked holds a place in each loop that has run-time overlap checks, once for each function.
	checked []ir.Location
	// stores holds those that a loop still makes to an address that it does not change.
	stores []steadyStore
}

type steadyStore struct {
	function string
	loop, at ir.Location
}

// readOptimised finds the overlap checks of all functions, and the steady stores of some.
func readOptimised(text []byte, withStores map[string]bool) (o optimised, err error) {
	m, err := ir.Parse("LLVM's output", text)
	if err != nil {
		return o, err
	}
	for _, fn := range m.Funcs {
		name := ir.Unquote(fn.Name)
		if !withStores[name] && !namesCheck(fn.Source()) {
			continue
		}
		if err := fn.Load(); err != nil {
			return o, err
		}
		o.checked = append(o.checked, checks(fn)...)
		if withStores[name] {
			o.stores = append(o.stores, steadyStores(fn)...)
		}
	}
	return o, nil
}

// checkNames holds how the vectoriser names the block and the results of its overlap checks.
var checkNames = []string{"vector.memcheck", "found.conflict", "diff.check", "conflict.rdx"}

func namesCheck(text string) bool {
	return slices.ContainsFunc(checkNames, func(name string) bool { return strings.Contains(text, name) })
}

func checks(fn *ir.Func) (places []ir.Location) {
	for _, b := range fn.Blocks {
		branch := b.Last()
		if branch.Op != ir.OpBr || len(branch.Args) == 0 {
			continue
		}
		parts := checksIn(branch.Args[0], 4)
		if len(parts) == 0 && !namesCheck(b.Name) {
			continue
		}
		// Any of these may have lost its place.
		for _, v := range slices.Concat([]*ir.Value{branch}, parts, branch.Args) {
			if at := v.Loc().Location(); at.Line > 0 {
				places = union(places, at)
				break
			}
		}
	}
	return places
}

// checksIn returns the overlap checks that a condition is, or is combined from.
func checksIn(v *ir.Value, depth int) (found []*ir.Value) {
	if namesCheck(v.Name) {
		found = append(found, v)
	}
	for i := 0; i < len(v.Args) && depth > 0 && v.Type == ir.I1 && v.Op.IsPure() && v.Op != ir.OpPhi; i++ {
		found = append(found, checksIn(v.Args[i], depth-1)...)
	}
	return found
}

// steadyStores counts a store once, however often unrolling has copied it.
func steadyStores(fn *ir.Func) (stores []steadyStore) {
	loops := ir.NewCFG(fn).Loops()
	for v := range fn.Instrs() {
		l := loops.Of(v.Block)
		if v.Op == ir.OpStore && l != nil && (v.Addr().Block == nil || !l.Contains(v.Addr().Block)) {
			stores = union(stores, steadyStore{ir.Unquote(fn.Name), loopStart(l).Location(), v.Loc().Location()})
		}
	}
	return stores
}
