package explain

import (
	"slices"

	"fullrestrict/alias"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/ir"
	"fullrestrict/pass"
)

// Bounds for one function. Accesses in the deepest loops come first.
const (
	maxSites   = 400
	maxObjects = 24 // in its matrix
)

// A survey asks the alias analysis about every two accesses of a function, and
// keeps the answers in source terms, since the passes go on to change the IR.
type survey struct {
	*file
	fn    *ir.Func
	a     *alias.Analysis
	loops *ir.Loops
	sites []*site
	pairs []*pair
	// opaque holds the calls and atomic or volatile accesses that get no facts.
	opaque []*site
	// pointers holds the declaration of each restrict pointer, where it is known.
	pointers map[*alias.Object]*Declaration
	// inLoop holds the pointers whose promise starts anew within a loop of this function.
	// calledInLoop holds those of them whose own function is inlined into that loop.
	inLoop, calledInLoop map[*alias.Object]bool
	// passed holds, for a pointer that is an argument, the call.
	passed map[*Declaration]*site
	// around holds the source loops around each access, by its place.
	around map[diagnostic.Place][]diagnostic.Place

	profiles map[*ir.Value]*alias.Profile
	stated   map[[2]*alias.Profile]bool // the pairs that lower has stated
	direct   []usedFact
}

// A pair is two sites of which at least one writes.
type pair struct {
	x, y     *site
	relation Relation
	answer   alias.Answer
	// attribute is set if a noalias parameter, which clang honours, keeps them apart.
	attribute bool
	// unknownDistance is set if they are offsets from one pointer that may or may not overlap.
	unknownDistance bool
	blame           *site
	obstacle        *Obstacle // if a restrict pointer fell short
}

// inner returns the site in the deeper loop, or nil unless one's loop is in the other's.
func (p *pair) inner() *site {
	x, y := p.x, p.y
	if x.depth < y.depth {
		x, y = y, x
	}
	for l := x.loop; l != nil; l = l.Parent {
		if l == y.loop {
			return x
		}
	}
	return nil
}

// surveyAll surveys the functions that are the user's or hold the user's code,
// but for those that are now inlined at every call.
func (f *file) surveyAll(m *ir.Module, funcs []*ir.Func) (surveys []*survey) {
	called := func(m *ir.Module) map[string]bool {
		names := map[string]bool{}
		for _, fn := range m.Funcs {
			for v := range fn.Instrs() {
				if callee := v.CalledFunc(); callee != nil {
					names[callee.Name] = true
				}
			}
		}
		return names
	}
	before, now, calls := called(f.names.Module), called(m), alias.NewCalls()
	for _, fn := range funcs {
		if before[fn.Name] && !now[fn.Name] && (fn.Local() || fn.Is("linkonce_odr")) {
			continue
		}
		for v := range fn.Instrs() {
			if f.isUsers(f.place(v.Loc())) {
				surveys = append(surveys, f.survey(calls.Analyze(fn)))
				break
			}
		}
	}
	return surveys
}

func (f *file) survey(a *alias.Analysis) *survey {
	s := &survey{
		file: f, fn: a.Func, a: a, loops: a.CFG.Loops(),
		pointers: map[*alias.Object]*Declaration{}, inLoop: map[*alias.Object]bool{}, calledInLoop: map[*alias.Object]bool{}, passed: map[*Declaration]*site{},
		around: map[diagnostic.Place][]diagnostic.Place{}, profiles: map[*ir.Value]*alias.Profile{}, stated: map[[2]*alias.Profile]bool{},
	}
	for _, o := range a.Objects() {
		s.pointers[o], s.inLoop[o] = f.declarationOfObject(o), a.CFG.InCycle(o.Start.Block)
		if l := s.loops.Of(o.Start.Block); l != nil && o.Decl != nil {
			frame := o.Decl.Loc().Ref("inlinedAt")
			s.calledInLoop[o] = frame != nil && frame != loopStart(l).Ref("inlinedAt")
		}
	}
	s.findSites()
	for i, x := range s.sites {
		for _, y := range s.sites[:i] {
			if (x.Write || y.Write) && x.Instr != y.Instr {
				s.pairs = append(s.pairs, s.compare(y, x))
			}
		}
	}
	return s
}

func (s *survey) compare(x, y *site) *pair {
	p := &pair{x: x, y: y, answer: s.a.Separate(x.profile, y.profile, nil)}
	sameRoot := x.shape == y.shape
	unaided := s.a.ByAddress(x.Access, y.Access)
	promised := func(x *site) bool { return x.root.Op == ir.OpParam && s.hasAttribute(x.root) }
	p.attribute = unaided == alias.NoAlias && !sameRoot && (promised(x) || promised(y)) && !alias.TypesDiffer(x.Instr, y.Instr) &&
		x.root.Op != ir.OpAlloca && y.root.Op != ir.OpAlloca
	switch {
	case unaided == alias.NoAlias && !p.attribute:
		p.relation = Different
	case p.answer.Result == alias.NoAlias || p.attribute:
		p.relation = Apart
	case p.answer.Reason == alias.SamePointer && !s.exchanged(x, y) && (!x.shared && !y.shared || x.Name == y.Name), sameRoot && !s.exchanged(x, y) && p.answer.Reason < alias.EarlierBlock:
		_, known := s.a.Distance(x.Addr, y.Addr)
		p.relation, p.unknownDistance = Same, !known
	default:
		p.relation = MayAlias
	}
	if p.answer.Blame != nil && p.answer.Blame.Block != nil {
		p.blame = s.siteOf(p.answer.Blame)
	}
	return p
}

func (s *survey) hasAttribute(param *ir.Value) bool {
	attrs := s.fn.Module.Attrs(param.Text)
	return attrs.Has("noalias") && !attrs.Has("sret", "byval")
}

// keepsAttributes reports whether the function still has a noalias parameter.
func (s *survey) keepsAttributes() bool {
	return s.fn.Load() == nil && slices.ContainsFunc(s.fn.Params, s.hasAttribute)
}

// state records a fact that lower turns into metadata.
func (s *survey) state(fact pass.Fact) {
	x, y := s.profiles[fact.X], s.profiles[fact.Y]
	s.stated[[2]*alias.Profile{x, y}], s.stated[[2]*alias.Profile{y, x}] = true, true
}

// A usedFact is a fact that forward has acted on.
type usedFact struct {
	fn       *ir.Func
	pointers []*Declaration
	names    [2]string
	via      [2]*Declaration
}

func (f *file) describeFact(fact pass.Fact) usedFact {
	used := usedFact{fn: fact.X.Block.Func}
	for _, o := range fact.Objects {
		used.pointers = append(used.pointers, f.declarationOfObject(o))
	}
	for i, v := range []*ir.Value{fact.X, fact.Y} {
		addr := v.Addr()
		if addr == nil && len(v.Args) > 0 {
			addr = v.Args[0]
		}
		o := f.names.Access(alias.Access{Instr: v, Addr: addr}, nil)
		used.names[i], used.via[i] = o.Name, f.declarationOf(o.Via, v)
	}
	return used
}

// settle decides, once the passes are done, which of the pairs that are apart LLVM will know to be.
func (s *survey) settle() {
	attributes := s.keepsAttributes()
	directly := map[*Declaration]bool{}
	for _, fact := range s.direct {
		for _, d := range slices.Concat(fact.pointers, fact.via[:]) {
			directly[d] = d != nil
		}
	}
	for _, p := range s.pairs {
		p.attribute = p.attribute && attributes
		used := p.attribute || s.stated[[2]*alias.Profile{p.x.profile, p.y.profile}] ||
			slices.ContainsFunc(s.concerned(p), func(d *Declaration) bool { return directly[d] })
		if p.relation == Apart && !used {
			p.relation = MayAlias
		}
		if p.relation == MayAlias {
			p.obstacle = s.obstacleOf(p)
		}
	}
}

// concerned returns the declarations of the restrict pointers that a pair's accesses are based on.
func (s *survey) concerned(p *pair) (list []*Declaration) {
	for _, o := range slices.Concat(p.x.profile.Based, p.y.profile.Based) {
		if d := s.pointers[o]; d != nil {
			list = union(list, d)
		}
	}
	return list
}
