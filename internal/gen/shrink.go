package gen

import (
	"iter"
	"slices"
	"time"
)

// shrinkTime bounds the shrinking of a failure, which may be a slow one.
const shrinkTime = 30 * time.Second

// Shrink returns the smallest program that it can find that fails as f does.
// The model judges every candidate again, so a valid program stays valid. Each
// round tries all one-step reductions in one build, and takes the smallest.
func (b Build) Shrink(f Failure) (Failure, error) {
	var g Generator
	for start := time.Now(); time.Since(start) < shrinkTime; {
		var candidates []Subject
		for p := range f.reductions() {
			if c := g.Judge(p, f.Cases[0].Input); c.Verdict == f.Cases[0].Verdict {
				candidates = append(candidates, Subject{f.Seed, p, []Case{c}})
			}
		}
		slices.SortStableFunc(candidates, func(a, b Subject) int { return a.size() - b.size() })
		smaller, err := b.firstFailure(candidates, f.Kind)
		if smaller == nil {
			return f, err
		}
		f = *smaller
	}
	return f, nil
}

// firstFailure tries candidates a few at a time, since an early one often fails.
func (b Build) firstFailure(candidates []Subject, kind string) (*Failure, error) {
	for chunk := range slices.Chunk(candidates, 32) {
		failures, err := b.Try(chunk)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(failures, func(f Failure) bool { return f.Kind == kind }); i >= 0 {
			return &failures[i], nil
		}
	}
	return nil, nil
}

// reductions yields the well-formed programs that are one step smaller.
func (p *Program) reductions() iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		for i, f := range p.Funcs {
			for _, body := range f.Body.reductions() {
				smaller := *p
				smaller.Funcs = slices.Clone(p.Funcs)
				smaller.Funcs[i].Body = body
				if body.Op == opBlock && body.wellFormed(f.Params, false) && !yield(&smaller) {
					return
				}
			}
		}
	}
}

// reductions returns the smaller nodes that could stand in n's place.
func (n *Node) reductions() []*Node {
	var smaller []*Node
	with := func(kids []*Node) { smaller = append(smaller, &Node{n.Op, n.Var, n.N, kids}) }
	switch n.Op {
	case opBlock:
		if len(n.Kids) > 1 {
			with(nil)
		}
		for i, kid := range n.Kids {
			var bodies [][]*Node
			switch kid.Op {
			case opBlock:
				bodies = append(bodies, kid.Kids)
			case opIf, opFor:
				for j := 1; j < len(kid.Kids); j++ {
					bodies = append(bodies, kid.Kids[j:j+1])
				}
			}
			for _, body := range append(bodies, nil) {
				with(slices.Concat(n.Kids[:i], body, n.Kids[i+1:]))
			}
		}
	case opBinary:
		smaller = append(smaller, n.Kids...)
	case opOffset, opDetour:
		smaller = append(smaller, n.Kids[0])
	case opSelect:
		smaller = append(smaller, n.Kids[1:]...)
	}
	for i, kid := range n.Kids {
		replacements := kid.reductions()
		if isTarget := i == 0 && (n.Op == opStore || n.Op == opUpdate); opElement <= kid.Op && kid.Op <= opSame && !isTarget {
			replacements = append(replacements, constant(0), constant(1))
		}
		for _, replacement := range replacements {
			with(slices.Concat(n.Kids[:i], []*Node{replacement}, n.Kids[i+1:]))
		}
	}
	return smaller
}

// wellFormed reports whether each variable is in scope and each jump in a loop.
func (n *Node) wellFormed(scope []*Var, inLoop bool) bool {
	switch {
	case n.Op == opFor:
		return n.Kids[0].wellFormed(scope, inLoop) && n.Kids[1].wellFormed(append(slices.Clip(scope), n.Var), true)
	case n.Op == opBreak || n.Op == opContinue:
		return inLoop
	case n.Op != opDeclare && n.Var != nil && !n.Var.Global && !slices.Contains(scope, n.Var):
		return false
	}
	for _, kid := range n.Kids {
		if !kid.wellFormed(scope, inLoop) {
			return false
		}
		if kid.Op == opDeclare {
			scope = append(slices.Clip(scope), kid.Var)
		}
	}
	return true
}
