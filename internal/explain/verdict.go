package explain

import (
	"cmp"
	"fmt"
	"slices"

	"fullrestrict/alias"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

// An idleness says why a restrict that met no obstacle bought nothing. The higher ranks say more.
type idleness struct {
	rank int
	Obstacle
}

const (
	untouched = iota
	vanished
	copied
	passedOn
	ignored
	alone
	redundant
	obstructedElsewhere
)

// weighDeclarations gives each declaration the evidence of the surveys.
func (f *file) weighDeclarations() {
	f.findIgnored()
	for _, s := range f.actual {
		s.weigh()
	}
	for _, d := range f.report.Declarations {
		for _, viewed := range d.views {
			d.absorb(viewed)
		}
	}
}

// findIgnored finds the pointers that the source uses. A survey that meets one has more to say of it.
func (f *file) findIgnored() {
	for _, fn := range f.names.Module.Funcs {
		fixed := frozen(fn)
		for v := range fn.Instrs() {
			if v.Op == ir.OpStore && len(f.declarations) > 0 {
				f.noteCopy(fn, v)
			}
			if v.AddrIndex() < 0 || alias.Base(v.Addr()).Op != ir.OpLoad || len(f.declarations) == 0 {
				continue
			}
			via := f.names.Pointer(fn, alias.Base(v.Addr()), nil)
			d := f.declarationOf(via, v)
			if d != nil && via.IsThis() && !d.annotated {
				d.rest(ignored, Obstacle{Kind: "not-followed", Message: "this version of clang ignores restrict on a member function",
					Advice: "copy the pointers that the function uses into restrict locals"})
			}
			if d == nil || !via.Restrict && (!via.Whole || d.Kind != "member") {
				continue
			}
			why := *cmp.Or(fixed, &Obstacle{Kind: "not-followed", Message: "fullrestrict cannot follow it here",
				Advice: "copy it into a restrict local that is not volatile, and that no jump passes"})
			if why.Blame = (diagnostic.Note{Place: f.place(v.Loc()), Message: "it is used here"}); fixed == nil && d.annotated {
				d.rest(vanished, Obstacle{Kind: "nothing-to-separate", Message: "each access through it is volatile, atomic, or optimised away"})
			} else {
				d.rest(ignored, why)
			}
		}
	}
}

// noteCopy accounts for a store that puts a restrict pointer into a local.
func (f *file) noteCopy(fn *ir.Func, store *ir.Value) {
	from := alias.Base(store.Args[0])
	if from.Op != ir.OpLoad || !from.Type.IsPointer() || store.Addr().Op != ir.OpAlloca {
		return
	}
	d := f.declarationOf(f.names.Pointer(fn, from, nil), store)
	if d == nil {
		return
	}
	if to := f.names.Access(alias.Access{Instr: store, Addr: store.Addr()}, nil); to.Restrict && f.declaration(to.Entry) != d {
		d.rest(copied, Obstacle{Kind: "copied", Message: "it is only copied into " + naming.Quote(to.Name) + ", which makes a promise of its own"})
	}
}

// frozen says why the passes leave a function alone, or returns nil.
func frozen(fn *ir.Func) *Obstacle {
	why := ""
	if attrs := fn.Attributes(); attrs.Has("optnone", "naked") {
		why = "is not optimised"
	} else if attrs.Has("presplitcoroutine", `"coroutine.presplit"`) {
		why = "is a coroutine"
	}
	for v := range fn.Instrs() {
		if v.Op.IsCall() && fn.Module.CallAttrs(v).Has("returns_twice") {
			why = "calls setjmp"
		}
	}
	if why == "" {
		return nil
	}
	return &Obstacle{Kind: "function-left-alone", Message: naming.Quote(naming.Function(fn)) + " " + why + ", so fullrestrict leaves it alone",
		Advice: "move the hot code into a function of its own"}
}

func (s *survey) weigh() {
	if frozen(s.fn) != nil {
		return
	}
	looped := map[*Declaration][]*site{} // the accesses through each pointer that are in loops
	accessed := map[*Declaration]*site{}
	for _, x := range s.sites {
		for _, d := range s.basedOn(x) {
			if !x.Instr.Op.IsCall() {
				accessed[d] = x
			}
			if x.loop != nil {
				looped[d], d.looped = append(looped[d], x), true
			}
		}
	}
	for _, d := range s.pointers {
		if call := s.passed[d]; accessed[d] != nil {
			d.rest(alone, Obstacle{Kind: "nothing-to-separate", Message: "there is no other access in its scope to keep it apart from, or all are reads"})
		} else if call != nil {
			d.rest(passedOn, passedOnObstacle(call))
		}
	}
	for _, p := range s.pairs {
		for _, sides := range [2][2]*site{{p.x, p.y}, {p.y, p.x}} {
			for _, o := range sides[0].profile.Based {
				// A pointer that both are based on has nothing to say of them.
				if d := s.pointers[o]; d != nil && (!slices.Contains(sides[1].profile.Based, o) || s.exchanged(p.x, p.y)) {
					// Where a pointer is used in loops, only what happens there counts against it.
					nearest := slices.Contains(p.answer.Objects, o) || s.declarationOf(sides[0].Via, sides[0].Instr) == d
					if sides[0].shared && p.obstacle != nil { // the obstacle may be another argument's
						nearest = nearest && p.answer.Objects[0] == o
					}
					d.weigh(p, sides[1], nearest && (looped[d] == nil || p.inner() != nil))
				}
			}
		}
	}
	s.weighOutlived()
	for _, fact := range s.direct {
		for i, d := range fact.via {
			d.gain(fact.names[1-i], true)
		}
		for _, d := range fact.pointers {
			if !slices.Contains(fact.via[:], d) {
				d.gain(fact.names[1], true)
			}
		}
	}
	s.weighOpaque(looped, accessed)
}

// exchanged reports whether two accesses go through restrict pointers that got their values from each other.
func (s *survey) exchanged(x, y *site) bool {
	both := []*Declaration{s.declarationOf(x.Via, x.Instr), s.declarationOf(y.Via, y.Instr)}
	return both[0] != both[1] && !x.shared && !y.shared && !slices.ContainsFunc(both, func(d *Declaration) bool {
		return !slices.Contains(s.basedOn(x), d) || !slices.Contains(s.basedOn(y), d)
	})
}

// weighOutlived accounts for the accesses through a value that a restrict pointer no longer holds, as in *p++.
func (s *survey) weighOutlived() {
	for _, x := range s.sites {
		d := s.declarationOf(x.Via, x.Instr)
		if d == nil && s.basedOn(x) == nil { // it goes through a plain copy
			d = s.declarationOf(x.origin, x.Instr)
		}
		if assignment := x.outlived[d]; assignment == nil || slices.Contains(s.basedOn(x), d) {
			continue
		} else if o := s.outlivedObstacle(d, x, assignment); x.loop != nil {
			d.obstruct(o)
		} else {
			d.rest(obstructedElsewhere, o)
		}
	}
}

// weighOpaque accounts for the instructions that get no facts from us. A noalias parameter has them from clang.
func (s *survey) weighOpaque(looped map[*Declaration][]*site, accessed map[*Declaration]*site) {
	attributes := s.keepsAttributes()
	for _, o := range s.a.Objects() {
		d := s.pointers[o]
		for i := 0; accessed[d] != nil && i < len(s.opaque); i++ {
			call := s.opaque[i]
			if attributes && accessed[d].root.Op == ir.OpParam && d.Kind == "parameter" {
				if s.passed[d] == nil && call.Instr.Op.IsCall() {
					d.gain(cmp.Or(call.callee, "(*function)")+"()", false)
				}
			} else if looped[d] == nil && len(d.ApartFrom) == 0 || slices.ContainsFunc(looped[d], func(x *site) bool { return x.loop == call.loop }) {
				d.obstruct(s.opaqueObstacle(call))
			}
		}
	}
}

func (s *survey) basedOn(x *site) (list []*Declaration) {
	for _, o := range x.profile.Based {
		if d := s.pointers[o]; d != nil {
			list = union(list, d)
		}
	}
	return list
}

func (x *site) calleeName() string {
	if x.callee == "" {
		return "a function pointer"
	}
	return naming.Quote(x.callee)
}

func (d *Declaration) weigh(p *pair, other *site, counts bool) {
	switch {
	case p.relation == Apart:
		d.gain(other.Name, !p.attribute)
	case p.relation == Different && p.x.root != p.y.root:
		d.rest(redundant, Obstacle{Kind: "not-needed", Message: "clang tells its accesses from the others by their types or addresses already"})
	case p.obstacle != nil && counts:
		d.obstruct(*p.obstacle)
	case p.obstacle != nil:
		d.rest(obstructedElsewhere, *p.obstacle)
	}
}

func (d *Declaration) gain(other string, novel bool) {
	if d != nil {
		d.ApartFrom, d.novel = union(d.ApartFrom, cmp.Or(other, "(unnamed)")), d.novel || novel
	}
}

func (d *Declaration) rest(rank int, why Obstacle) {
	if rank > d.idle.rank {
		d.idle = idleness{rank, why}
	}
}

func (d *Declaration) obstruct(o Obstacle) { d.Obstacles = addObstacle(d.Obstacles, o) }

// addObstacle keeps, of the obstacles of one kind at one line, that in the deepest loop.
func addObstacle(list []Obstacle, o Obstacle) []Obstacle {
	i := slices.IndexFunc(list, func(old Obstacle) bool {
		return old.Kind == o.Kind && (old.Message == o.Message || old.Blame.Place == o.Blame.Place)
	})
	if i < 0 {
		return append(list, o)
	}
	if o.depth > list[i].depth {
		list[i] = o
	}
	return list
}

// absorb adds the evidence that another file has on the same declaration.
func (d *Declaration) absorb(other *Declaration) {
	if d.Kind == "extern" && other.Kind != "extern" {
		d.Kind, d.Place = other.Kind, other.Place
	}
	d.ApartFrom, d.novel = union(d.ApartFrom, other.ApartFrom...), d.novel || other.novel
	d.looped = d.looped || other.looped
	d.rest(other.idle.rank, other.idle.Obstacle)
	for _, o := range other.Obstacles {
		d.obstruct(o)
	}
}

// maxObstacles bounds those that are reported of one declaration or loop.
const maxObstacles = 3

func worst(obstacles []Obstacle) []Obstacle {
	slices.SortStableFunc(obstacles, func(x, y Obstacle) int { return y.depth - x.depth })
	return obstacles[:min(len(obstacles), maxObstacles)]
}

func (d *Declaration) judge() {
	// What one function does with it once does not count against the loops of another.
	if d.looped && len(d.ApartFrom) > 0 {
		d.Obstacles = slices.DeleteFunc(d.Obstacles, func(o Obstacle) bool { return o.depth <= 0 })
	}
	d.Obstacles = worst(d.Obstacles)
	switch {
	case len(d.ApartFrom) == 0:
		if len(d.Obstacles) == 0 {
			d.Obstacles = []Obstacle{d.idle.Obstacle}
		}
		d.Status, d.Reason = Unused, d.Obstacles[0].Message
	case len(d.Obstacles) > 0:
		d.Status, d.Reason = PartlyUsed, d.Obstacles[0].Message
	default:
		if d.Status, d.Reason = Used, d.benefit(); !d.novel {
			d.Reason += ", as with plain clang"
		}
	}
}

func (d *Declaration) benefit() string {
	var names []string
	for _, name := range d.ApartFrom {
		names = append(names, naming.Quote(name))
	}
	return fmt.Sprint("its accesses are kept apart from ", enumerate(names))
}
