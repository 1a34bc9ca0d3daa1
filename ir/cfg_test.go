package ir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fullrestrict/ir"
)

// reaches reports whether a path of at least one edge leads from a to b, without entering avoid.
func reaches(a, b, avoid *ir.Block) bool {
	seen := map[*ir.Block]bool{avoid: true}
	for work := slices.Clone(a.Succs()); len(work) > 0; work = work[1:] {
		if next := work[0]; !seen[next] {
			if next == b {
				return true
			}
			seen[next], work = true, append(work, next.Succs()...)
		}
	}
	return false
}

// Dominators, frontiers, cycles and loops agree with their definitions on random graphs.
func TestFlowGraph(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(2, 9).Draw(r, "blocks")
		var text strings.Builder
		text.WriteString("define void @f(ptr %p) {\n")
		for i := range n {
			var targets []string
			for _, to := range rapid.SliceOfN(rapid.IntRange(1, n-1), 0, 3).Draw(r, "targets") {
				targets = append(targets, fmt.Sprintf("label %%b%d", to))
			}
			fmt.Fprintf(&text, "b%d: indirectbr ptr %%p, [%s]\n", i, strings.Join(targets, ", "))
		}
		f := load(t, text.String()+"}").Func("f")
		g := ir.NewCFG(f)
		dominates := func(a, b *ir.Block) bool {
			return a == b || a == f.Entry() || b != f.Entry() && !reaches(f.Entry(), b, a)
		}
		frontiers, loops := g.Frontiers(), g.Loops()
		for _, a := range f.Blocks {
			if g.Reachable(a) != (a == f.Entry() || reaches(f.Entry(), a, nil)) {
				r.Fatalf("Reachable(%s) is wrong", a.Name)
			}
		}
		for _, a := range g.Order {
			if g.InCycle(a) != reaches(a, a, nil) {
				r.Fatalf("InCycle(%s) is wrong", a.Name)
			}
			for _, b := range g.Order {
				if g.Dominates(a, b) != dominates(a, b) {
					r.Fatalf("Dominates(%s, %s) is wrong", a.Name, b.Name)
				}
				fromA := func(pred *ir.Block) bool { return g.Reachable(pred) && dominates(a, pred) }
				if slices.Contains(frontiers[a.ID], b) != (slices.ContainsFunc(g.Preds(b), fromA) && (a == b || !dominates(a, b))) {
					r.Fatalf("the frontier of %s is wrong at %s", a.Name, b.Name)
				}
				closes := func(latch *ir.Block) bool { return fromA(latch) && (b == a || b == latch || reaches(b, latch, a)) }
				holds := func(l *ir.Loop) bool { return l.Header == a && l.Contains(b) && slices.Contains(l.Blocks, b) }
				if slices.ContainsFunc(loops.All, holds) != slices.ContainsFunc(g.Preds(a), closes) {
					r.Fatalf("the loop at %s is wrong at %s", a.Name, b.Name)
				}
			}
		}
	})
}
