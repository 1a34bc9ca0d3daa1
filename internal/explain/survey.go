package explain

import (
	"cmp"
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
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
	inLoop map[*alias.Object]bool
	// passed holds, for a pointer that is an argument, the call.
	passed map[*Declaration]*site
	// around holds the source loops around each access, by its place.
	around map[diagnostic.Place][]diagnostic.Place

	profiles map[*ir.Value]*alias.Profile
	stated   map[[2]*alias.Profile]bool // the pairs that lower has stated
	direct   []usedFact
}

// A site stands for the accesses of one kind to one object in one loop.
type site struct {
	alias.Access
	naming.Object
	profile *alias.Profile
	place   diagnostic.Place
	loop    *ir.Loop
	depth   int
	// loopPlace is where its innermost loop starts in the source.
	loopPlace diagnostic.Place
	root      *ir.Value      // what its address is an offset from
	origin    *naming.Object // the root, if that is a pointer with a name
	outer     *naming.Object // the variable that holds its pointer in the function that the loop is written in
	settled   bool           // the call's parameter needs no restrict, or has it
	callee    string         // of a call
	// outlived holds the pointers that it goes through though they may have a new value, and where they get it.
	outlived map[*Declaration]*site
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
		pointers: map[*alias.Object]*Declaration{}, inLoop: map[*alias.Object]bool{}, passed: map[*Declaration]*site{},
		around: map[diagnostic.Place][]diagnostic.Place{}, profiles: map[*ir.Value]*alias.Profile{}, stated: map[[2]*alias.Profile]bool{},
	}
	for _, o := range a.Objects() {
		s.pointers[o], s.inLoop[o] = f.declarationOfObject(o), a.CFG.InCycle(o.Start.Block)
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

func (s *survey) findSites() {
	type likeness struct {
		name    string
		profile *alias.Profile
		loop    *ir.Loop
		root    *ir.Value
		tbaa    *ir.Node
		write   bool
	}
	seen := map[likeness]bool{}
	for _, b := range s.a.CFG.Order {
		for v := range b.Instrs() {
			effects := s.a.Effects(v)
			if !effects.Any() {
				continue
			}
			s.notePassed(v)
			if s.profiles[v] = s.a.Profile(v); s.profiles[v] == nil {
				if !v.Op.IsCall() || !s.fn.Module.CallAttrs(v).Has("noreturn") {
					s.opaque = append(s.opaque, s.siteOf(v))
				}
				continue
			}
			for _, access := range effects.Accesses {
				if access.Addr == nil {
					continue
				}
				x := s.siteOf(v)
				x.Access, x.Object, x.profile, x.root = access, s.names.Access(access), s.profiles[v], rootOf(access.Addr)
				if x.origin = s.names.Pointer(s.fn, x.root); x.Name == "" && x.origin != nil {
					x.Name, x.Via = "*"+x.origin.Name, x.origin
				}
				if x.loop != nil {
					x.outer = s.names.Variable(alias.Base(access.Addr), loopStart(x.loop).Ref("inlinedAt"))
				}
				for l := x.loop; l != nil; l = l.Parent {
					s.around[x.place] = union(s.around[x.place], s.place(loopStart(l)))
				}
				like := likeness{x.Name, x.profile, x.loop, x.root, v.Meta.Get("tbaa"), x.Write}
				if x.root.Op == ir.OpLoad {
					like.root = nil // the profile tells loads of different pointers apart
				}
				if !seen[like] {
					seen[like], s.sites = true, append(s.sites, x)
					s.noteOutlived(x)
				}
			}
		}
	}
	slices.SortStableFunc(s.sites, func(x, y *site) int { return y.depth - x.depth })
	s.sites = s.sites[:min(len(s.sites), maxSites)]
}

func (s *survey) siteOf(v *ir.Value) *site {
	x := &site{Access: alias.Access{Instr: v}, loop: s.loops.Of(v.Block)}
	// What is inlined from a library is blamed on the user's call.
	for loc := v.Loc(); loc != nil && !s.isUsers(x.place); loc = loc.Ref("inlinedAt") {
		x.place = s.place(loc)
	}
	for l := x.loop; l != nil; l = l.Parent {
		x.depth++
	}
	if x.loop != nil {
		x.loopPlace = s.place(loopStart(x.loop))
	}
	if callee := v.CalledFunc(); callee != nil {
		x.callee = naming.Function(callee)
		if name, intrinsic := strings.CutPrefix(x.callee, "llvm."); intrinsic {
			x.callee, _, _ = strings.Cut(name, ".")
		}
	}
	return x
}

func (s *survey) noteOutlived(x *site) {
	for _, lapse := range s.a.Lapsed(x.profile) {
		if d := s.pointers[lapse.Objects[0]]; d != nil && lapse.Blame != nil {
			if x.outlived == nil {
				x.outlived = map[*Declaration]*site{}
			}
			x.outlived[d] = s.siteOf(lapse.Blame)
		}
	}
}

// notePassed records the restrict pointers that a call is given.
func (s *survey) notePassed(v *ir.Value) {
	for i := 0; v.Op.IsCall() && i < len(v.CallArgs()); i++ {
		for at := v.Args[i]; at.Intrinsic() == ir.ArgGuard || at.IsRestrict(); {
			if at.Intrinsic() == ir.ArgGuard {
				at = at.Args[1].StripCasts()
				continue
			}
			if d := s.pointers[s.a.ObjectOf(at)]; d != nil && s.passed[d] == nil {
				s.passed[d] = s.siteOf(v)
				s.passed[d].settled = v.IsIntrinsic() || s.fn.Module.ArgAttrs(v, i).Has("noalias")
			}
			at = at.Args[0].StripCasts()
		}
	}
}

// loopNode returns a loop's llvm.loop node, which holds its start and its end in the source, or nil.
func loopNode(l *ir.Loop) *ir.Node {
	for _, latch := range l.Latches {
		if n := latch.Last().Meta.Get("llvm.loop"); n != nil {
			return n
		}
	}
	return nil
}

func loopStart(l *ir.Loop) *ir.Node { return loopNode(l).At(1).Node }

// rootOf returns what an address is an offset from. Of a cursor it takes the first value.
func rootOf(addr *ir.Value) *ir.Value {
	const maxJoins = 16
	root := alias.Base(addr)
	for i := 0; i < maxJoins && root.Op == ir.OpPhi; i++ {
		phi := root
		for _, arg := range phi.Args {
			if base := alias.Base(arg); base != phi && (root == phi || base.Op != ir.OpPhi && root.Op == ir.OpPhi) {
				root = base
			}
		}
	}
	return root
}

func (s *survey) compare(x, y *site) *pair {
	p := &pair{x: x, y: y, answer: s.a.Separate(x.profile, y.profile, nil)}
	sameRoot := x.root == y.root || x.root.Op == ir.OpLoad && x.origin != nil && y.origin != nil && x.origin.Name == y.origin.Name && x.origin.Entry == y.origin.Entry
	unaided := s.a.ByAddress(x.Access, y.Access)
	promised := func(x *site) bool { return x.root.Op == ir.OpParam && s.hasAttribute(x.root) }
	p.attribute = unaided == alias.NoAlias && !sameRoot && (promised(x) || promised(y)) && !alias.TypesDiffer(x.Instr, y.Instr) &&
		x.root.Op != ir.OpAlloca && y.root.Op != ir.OpAlloca
	switch {
	case unaided == alias.NoAlias && !p.attribute:
		p.relation = Different
	case p.answer.Result == alias.NoAlias || p.attribute:
		p.relation = Apart
	case p.answer.Reason == alias.SamePointer && !s.exchanged(x, y), sameRoot && !s.exchanged(x, y) && p.answer.Reason < alias.EarlierBlock:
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
		o := f.names.Access(alias.Access{Instr: v, Addr: addr})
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

// addFunction adds a function's matrix to the report.
func (f *file) addFunction(s *survey) {
	place := f.place(s.fn.Subprogram())
	fn := &Function{Name: naming.Function(s.fn), Place: f.sources.Find(place, s.fn.Subprogram().Get("name").Str()), stages: f.stages[s.fn.Name]}
	for _, x := range s.sites {
		if x.Name != "" {
			fn.Objects = union(fn.Objects, x.Name)
		}
	}
	if !f.isUsers(place) || len(fn.Objects) < 2 && fn.stages == nil {
		return
	}
	fn.Omitted = max(len(fn.Objects)-maxObjects, 0)
	fn.Objects = append([]string{}, fn.Objects[:len(fn.Objects)-fn.Omitted]...)
	fn.Matrix = make([][]Cell, len(fn.Objects))
	for i := range fn.Objects {
		fn.Matrix[i] = slices.Repeat([]Cell{{Relation: ReadOnly}}, len(fn.Objects))
		fn.Matrix[i][i].Relation = Same
	}
	// Accesses that meet in a loop decide a cell, if there are any.
	decided := map[[2]int]int{}
	for _, p := range s.pairs {
		i, j := slices.Index(fn.Objects, p.x.Name), slices.Index(fn.Objects, p.y.Name)
		id, weight := [2]int{min(i, j), max(i, j)}, 1+p.relation.rank()
		if p.inner() != nil {
			weight += 1 + MayAlias.rank()
		}
		if i >= 0 && j >= 0 && i != j && weight > decided[id] {
			cell := Cell{Relation: p.relation}
			if p.relation == MayAlias {
				cell.Reason = cmp.Or(p.obstacle, &Obstacle{Message: "no restrict pointer covers both"}).Message
			}
			decided[id], fn.Matrix[i][j], fn.Matrix[j][i] = weight, cell, cell
		}
	}
	f.report.Functions = append(f.report.Functions, fn)
}
