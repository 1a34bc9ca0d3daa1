package pass

// Lower turns what the alias analysis knows into stock scoped metadata, and erases the dialect.
//
//	store 1, %a, ptr_provenance %p, !noalias !p       store 1, %a, !alias.scope !1
//	store 2, %b, !noalias !p                    =>    store 2, %b, !noalias !1
//
// Accesses that restrict cannot tell apart form a class. Each class that is
// based on a restrict pointer gets a scope, and each class lists the scopes of
// those that it is apart from. All are in one domain, so that when LLVM merges
// two accesses the result is apart only from what both were.
//
// A fact is stated only if every scope that it relies on cannot repeat or is
// guarded (see repeat.go), and a scope is guarded only for a fact that its loop
// can use and that LLVM lacks.

import (
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// MaxClasses bounds the classes that are based on one restrict pointer. Stock
// metadata grows with their square, so those past it get no facts from that pointer.
const MaxClasses = 64

// maxSamples bounds the accesses of a class that are looked at to see what LLVM knows already.
const maxSamples = 12

// A class is the accesses with one profile.
type class struct {
	*alias.Profile
	members []*ir.Value
	samples []alias.Access
	writes  bool
	scope   *ir.Node
	avoids  []*ir.Node
}

// A pair is two classes that are apart.
type pair struct {
	x, y    *class
	objects []*alias.Object
}

type lowering struct {
	*unit
	*scopes
	classes []*class
	guarded map[*alias.Object]bool
	// Nothing is changed until all is decided, since the analysis reads the function.
	scopesOn, listsOn map[*ir.Value][]*ir.Node
	barriers          []guard
	starts            []start
	invariantDomain   *ir.Node
}

// A start is a place where a stock scope starts anew.
type start struct {
	at    alias.Point
	scope *ir.Node
}

func lowerModule(u *unit) error {
	repairs, barred := u.repairs, map[*ir.Func]bool{}
	for _, f := range slices.Backward(u.work) { // callers first, while their callees' bodies hold no barriers
		u.current = f
		l := &lowering{unit: u, guarded: map[*alias.Object]bool{}, scopesOn: map[*ir.Value][]*ir.Node{}, listsOn: map[*ir.Value][]*ir.Node{}}
		dialect := dialectScopes(f)
		if u.graph.transformable(f) && len(dialect) > 0 {
			l.scopes = u.scopesOf(f)
			if _, decided := repairs[f]; !decided {
				repairs[f] = u.repairFor(l.scopes)
			}
			u.changed(f)
			l.decide(repairs[f])
			l.write()
			barred[f] = len(l.barriers) > 0 && u.kept[f] || len(repairs[f].params) > 0
		}
		erase(f, dialect)
	}
	for _, f := range u.work {
		// Were f put back, LLVM would inline the callee with its barrier, perhaps into an innermost loop.
		if slices.ContainsFunc(u.inlined[f], func(callee *ir.Func) bool { return barred[callee] }) {
			u.kept[f] = true
		}
		if len(repairs[f].params) == 0 {
			continue
		}
		if u.current = f; u.selective && !u.kept[f] { // nothing else about it needs to change
			f.Revert()
			if err := f.Load(); err != nil {
				return err
			}
		}
		repairs[f].apply(f)
		u.kept[f] = true
	}
	for _, g := range u.m.Globals {
		if g.Intrinsic.IsDialect() {
			g.Remove()
		}
	}
	return nil
}

// hasAttribute reports whether a parameter's noalias attribute makes the same promise as o.
func (l *lowering) hasAttribute(o *alias.Object) bool {
	param := o.Intrinsics[0].Args[0]
	return o.IsParameter() && param.Op == ir.OpParam && noaliasDecl(l.m, param) == o.Decl
}

func (l *lowering) decide(r repair) {
	known := map[*alias.Object]bool{}
	for _, o := range l.a.Objects() {
		if known[o] = l.hasAttribute(o) && !r.drop; known[o] && len(r.params) > 0 {
			l.guarded[o], l.guards[o] = true, []guard{} // the repair guards it
		}
	}
	l.classify()
	l.statePairs(l.findPairs(known), known)
	l.invariants()
}

// safe reports whether o's facts may be stated as they are, given the guards chosen so far.
func (l *lowering) safe(o *alias.Object) bool { return !l.repeats(o) || l.guarded[o] || l.Check }

func (l *lowering) allSafe(objects []*alias.Object) bool {
	return !slices.ContainsFunc(objects, func(o *alias.Object) bool { return !l.safe(o) })
}

// findPairs returns the classes that are apart, and chooses the pointers that are worth a guard.
func (l *lowering) findPairs(known map[*alias.Object]bool) (pairs []pair) {
	possible := func(o *alias.Object) bool { return l.safe(o) || l.guardable(o) }
	for x, y := range l.candidates() {
		answer := l.a.Separate(x.Profile, y.Profile, l.safe)
		// Another restrict pointer that has no guard yet counts as a plain one.
		if answer.Result != alias.NoAlias && answer.Reason >= alias.PlainPointer {
			answer = l.a.Separate(x.Profile, y.Profile, possible)
		}
		if answer.Result != alias.NoAlias {
			continue
		}
		p := pair{x, y, answer.Objects}
		pairs = append(pairs, p)
		if !slices.ContainsFunc(p.objects, func(o *alias.Object) bool { return !l.safe(o) && !l.news(p, known, o.Start.Block) }) {
			for _, o := range p.objects {
				l.guarded[o] = l.repeats(o)
			}
		}
	}
	return pairs
}

// statePairs gives the accesses of each pair that is safe their scopes and lists.
func (l *lowering) statePairs(pairs []pair, known map[*alias.Object]bool) {
	var domain *ir.Node
	for _, p := range pairs {
		if !l.allSafe(p.objects) {
			continue
		}
		fact := Fact{p.x.members[0], p.y.members[0], p.objects, AsMetadata, !l.news(p, known, nil)}
		if slices.ContainsFunc(p.objects, l.repeats) {
			fact.Use = AsGuarded
		}
		if !l.allow(fact) {
			continue
		}
		if domain == nil {
			domain = l.m.NewDomain(ir.Unquote(l.a.Func.Name))
		}
		l.state(domain, p.x, p.y, p.objects)
		l.state(domain, p.y, p.x, p.objects)
	}
	for _, c := range l.classes {
		for _, v := range c.members {
			if l.listsOn[v] = slices.Clip(c.avoids); c.scope != nil {
				l.scopesOn[v] = []*ir.Node{c.scope}
			}
		}
	}
}

func (l *lowering) classify() {
	classes := map[*alias.Profile]*class{}
	for _, v := range l.accesses {
		p := l.a.Profile(v)
		if len(p.InForce) == 0 {
			continue
		}
		c := classes[p]
		if c == nil {
			c = &class{Profile: p}
			classes[p], l.classes = c, append(l.classes, c)
		}
		c.members = append(c.members, v)
		for _, x := range l.a.Effects(v).Accesses {
			c.writes = c.writes || x.Write
			like := func(y alias.Access) bool {
				return x.Write == y.Write && v.Meta.Get("tbaa") == y.Instr.Meta.Get("tbaa") && l.loops.Of(v.Block) == l.loops.Of(y.Instr.Block) && v != y.Instr
			}
			if !slices.ContainsFunc(c.samples, like) && (len(c.samples) < maxSamples || x.Write && len(c.samples) < 2*maxSamples) {
				c.samples = append(c.samples, x)
			}
		}
	}
}

// candidates yields, once each, the pairs of classes that some pointer could keep apart to any purpose.
func (l *lowering) candidates() func(yield func(x, y *class) bool) {
	covered := map[*alias.Object][]*class{}
	for _, c := range l.classes {
		for _, o := range c.InForce {
			covered[o] = append(covered[o], c)
		}
	}
	return func(yield func(x, y *class) bool) {
		based, seen := map[*alias.Object]int{}, map[[2]int]bool{}
		for _, x := range l.classes {
			for _, o := range x.Based {
				if based[o]++; based[o] > MaxClasses {
					continue
				}
				for _, y := range covered[o] {
					key := [2]int{min(x.ID, y.ID), max(x.ID, y.ID)}
					if x == y || !x.writes && !y.writes || seen[key] {
						continue
					}
					if seen[key] = true; !yield(x, y) {
						return
					}
				}
			}
		}
	}
}

// news reports whether a pair tells LLVM something new. If start is given, that must be about an access in a real loop below it.
func (l *lowering) news(p pair, known map[*alias.Object]bool, start *ir.Block) bool {
	if l.a.Separate(p.x.Profile, p.y.Profile, func(o *alias.Object) bool { return known[o] }).Result == alias.NoAlias {
		return false
	}
	for _, x := range p.x.samples {
		for _, y := range p.y.samples {
			looped := start == nil || l.realLoop(x.Instr.Block, start) != nil || l.realLoop(y.Instr.Block, start) != nil
			if (x.Write || y.Write) && looped && l.a.ByAddress(x, y) == alias.MayAlias {
				return true
			}
		}
	}
	return false
}

// state makes y avoid x's scope, if x is based on a restrict pointer.
func (l *lowering) state(domain *ir.Node, x, y *class, objects []*alias.Object) {
	if len(x.Based) == 0 {
		return
	}
	if x.scope == nil {
		var names []string
		for _, o := range x.Based {
			names = append(names, o.Scope.ScopeName())
		}
		x.scope = l.m.NewScope(domain, strings.Join(slices.Compact(names), ", "))
	}
	y.avoids = append(y.avoids, x.scope)
	for _, o := range objects {
		if l.repeats(o) {
			l.starts = append(l.starts, start{o.Start, x.scope})
			l.barriers = append(l.barriers, l.guards[o]...)
			l.guards[o] = l.guards[o][:0]
		}
	}
}

// write makes the changes that were decided.
func (l *lowering) write() {
	placed := map[guard]bool{}
	for _, g := range l.barriers {
		if !placed[g] {
			placed[g] = true
			g.place(builderAt(g.at))
		}
	}
	declared := map[start]bool{}
	for _, s := range l.starts {
		if !declared[s] && (l.Check || l.a.CFG.InCycle(s.at.Block)) && s.at.Block.Start() != nil {
			declared[s] = true
			builderAt(s.at).ScopeDecl(s.scope)
		}
	}
	for _, v := range l.accesses {
		if scopes := l.scopesOn[v]; len(scopes) > 0 {
			v.Meta.Set(ir.MetaAliasScope, l.m.ScopeList(append(v.Meta.Get(ir.MetaAliasScope).Nodes(), scopes...)...))
		}
		l.m.AddScopes(v, l.listsOn[v]...)
	}
}
