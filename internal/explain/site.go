package explain

// This file finds the accesses of a function, and what they go through.

import (
	"fmt"
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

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
	// frame is where the user's function that holds that loop is inlined, if it is.
	frame    *ir.Node
	function ir.Pos    // of that function's debug entry
	root     *ir.Value // what its address is an offset from
	// shape is that of the root, and variesIn holds the loops in which that is not one pointer throughout.
	shape    string
	variesIn []*ir.Loop
	id       accessID
	origin   *naming.Object // the root, if that is a pointer with a name
	outer    *naming.Object // the variable that holds its pointer in the function that the loop is written in
	// shared is set if its instruction has other accesses. The analysis then answers for them all at once.
	shared  bool
	settled bool   // the call's parameter needs no restrict, or has it
	callee  string // of a call
	// outlived holds the pointers that it goes through though they may have a new value, and where they get it.
	outlived map[*Declaration]*site
}

func (s *survey) findSites() {
	type likeness struct {
		name    string
		profile *alias.Profile
		loop    *ir.Loop
		root    string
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
				x.Access, x.Object, x.profile, x.root = access, s.names.Access(access, x.frame), s.profiles[v], rootOf(access.Addr)
				if x.origin = s.names.Pointer(s.fn, x.root, x.frame); x.Name == "" && x.origin != nil {
					x.Name, x.Via = "*"+x.origin.Name, x.origin
				}
				x.shape, x.shared = shapeOf(x.root), len(effects.Accesses) > 1
				if x.loop != nil {
					x.outer = s.names.Variable(alias.Base(access.Addr), x.frame)
				}
				for l := x.loop; l != nil; l = l.Parent {
					s.around[x.place] = union(s.around[x.place], s.place(loopStart(l)))
				}
				like := likeness{x.Name, x.profile, x.loop, x.shape, v.Meta.Get("tbaa"), x.Write}
				if !seen[like] {
					seen[like], s.sites = true, append(s.sites, x)
					s.noteOutlived(x)
					s.identify(x)
				}
			}
		}
	}
	slices.SortStableFunc(s.sites, func(x, y *site) int { return y.depth - x.depth })
	s.sites = s.sites[:min(len(s.sites), maxSites)]
}

func (s *survey) siteOf(v *ir.Value) *site {
	x := &site{Access: alias.Access{Instr: v}, loop: s.loops.Of(v.Block)}
	x.place = s.place(s.usersLoc(v.Loc()))
	for l := x.loop; l != nil; l = l.Parent {
		x.depth++
	}
	if x.loop != nil {
		start := s.usersLoc(loopStart(x.loop))
		x.loopPlace, x.frame = s.place(start), start.Ref("inlinedAt")
		if fn := naming.Subprogram(start); fn != nil {
			x.function = fn.Pos()
		}
	}
	if callee := v.CalledFunc(); callee != nil {
		x.callee = naming.Plain(naming.Function(callee))
	} else if v.Op.IsCall() {
		if pointer := s.names.Pointer(s.fn, v.Callee(), x.frame); pointer != nil {
			x.callee = pointer.Name
		}
	}
	return x
}

// identify records what a plan needs to know of a site, before the passes change it.
func (s *survey) identify(x *site) {
	for l := x.loop; l != nil; l = l.Parent {
		if varies(x.root, l, 0) {
			x.variesIn = append(x.variesIn, l)
		}
	}
	if x.loop != nil {
		if x.id.signature = s.signature(x.Instr); x.Instr.IsCopy() && !x.Write {
			x.id.operand = 1
		}
	}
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
	const maxOrigins = 32
	for i := 0; v.Op.IsCall() && i < len(v.CallArgs()); i++ {
		origins := []*ir.Value{v.Args[i]}
		for j := 0; j < min(len(origins), maxOrigins); j++ {
			switch at := origins[j].StripCasts(); {
			case at.Intrinsic() == ir.ArgGuard:
				origins = union(origins, at.Args[1])
			case at.Op == ir.OpPhi && at.Type.IsPointer():
				origins = union(origins, at.Args...)
			case at.IsRestrict():
				if d := s.pointers[s.a.ObjectOf(at)]; d != nil && s.passed[d] == nil {
					s.passed[d] = s.siteOf(v)
					s.passed[d].settled = v.IsIntrinsic() || s.fn.Module.ArgAttrs(v, i).Has("noalias")
				}
				origins = union(origins, at.Args[0])
			}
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

// maxShape bounds the depth of the expression behind a pointer.
const maxShape = 12

// shapeOf spells how a value is computed, so that two loads of one pointer are equal, and those of rows[i] and rows[i - 1] are not.
func shapeOf(v *ir.Value) string {
	var text strings.Builder
	budget := 4 * maxShape
	var spell func(v *ir.Value)
	spell = func(v *ir.Value) {
		v = bare(v)
		if budget--; budget < 0 || operands(v) == nil {
			fmt.Fprintf(&text, "%p ", v)
			return
		}
		fmt.Fprint(&text, v.Op, v.Elem, "(")
		for _, arg := range operands(v) {
			spell(arg)
		}
		text.WriteString(")")
	}
	spell(v)
	return text.String()
}

// varies reports whether a value may be computed from others in each iteration of a loop.
func varies(v *ir.Value, l *ir.Loop, depth int) bool {
	if v = bare(v); v.Block == nil || !l.Contains(v.Block) {
		return false
	}
	return depth == maxShape || operands(v) == nil || slices.ContainsFunc(operands(v), func(arg *ir.Value) bool { return varies(arg, l, depth+1) })
}

// bare returns a value without the casts and the dialect's marks around it.
func bare(v *ir.Value) *ir.Value {
	for v.Op == ir.OpBitcast || v.IsRestrict() || v.Intrinsic() == ir.ArgGuard {
		v = v.Args[0]
	}
	return v
}

// operands returns what a load or a pure instruction is computed from, and nil for any other value.
func operands(v *ir.Value) []*ir.Value {
	switch {
	case v.Op == ir.OpLoad:
		return v.Args[:1]
	case v.Op.IsPure() && v.Op != ir.OpPhi:
		return v.Args
	}
	return nil
}
