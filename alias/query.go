package alias

import (
	"slices"

	"fullrestrict/ir"
)

// maxDepth bounds the recursion into the addresses of restrict pointers.
const maxDepth = 3

// Alias compares two accesses by the dialect's rule. Address arithmetic that
// shows them to be the same wins over restrict.
func (a *Analysis) Alias(x, y Access) Answer { return query{a: a}.accesses(x, y) }

// ModRef returns what an instruction may do to the memory of an access, by the dialect's rule.
func (a *Analysis) ModRef(v *ir.Value, x Access) ModRef {
	r, _ := a.Affects(v, false, x)
	return r
}

// outOfReach reports whether an access is to a stack slot, or through a noalias parameter, whose address the call cannot know.
func (a *Analysis) outOfReach(call *ir.Value, x Access) bool {
	return x.Addr != nil && !slices.ContainsFunc(a.rootsOf(x.Addr), func(root *ir.Value) bool {
		passed := slices.ContainsFunc(call.Args, func(arg *ir.Value) bool {
			return arg.Type.IsPointer() && !isFunction(arg) && !a.ObjectsDiffer(arg, root)
		})
		own := root.Op == ir.OpAlloca || root.Op == ir.OpParam && a.m.Attrs(root.Text).Has("noalias")
		return !own || a.captured(root) || passed
	})
}

// A query is one question about restrict.
type query struct {
	a        *Analysis
	cautious bool
	usable   func(*Object) bool // nil for all
	depth    int
}

func (q query) accesses(x, y Access) Answer {
	a, n := q.a, q.a.pure
	if q.depth > 0 {
		n = a.folded
	}
	if ScopesDiffer(x.Instr, y.Instr) {
		return Answer{Result: NoAlias, Reason: ByScopes}
	}
	if r := a.byAddress(n, x, y); r != MayAlias {
		return Answer{Result: r, Reason: ByAddress}
	}
	if TypesDiffer(x.Instr, y.Instr) {
		return Answer{Result: NoAlias, Reason: ByType}
	}
	if q.cautious && q.depth == 0 && (!a.takesFacts(x.Instr) || !a.takesFacts(y.Instr)) {
		return may(OpaqueCall)
	}
	return q.profiles(a.profile(q.cautious, x), a.profile(q.cautious, y))
}

// A side is one path of one of the two profiles.
type side struct {
	*Profile
	path
	escapes map[*Object]*ir.Value
}

func (q query) profiles(x, y *Profile) Answer {
	answer := Answer{Result: NoAlias, Reason: ByRestrict}
	for i := range x.paths {
		for j := range y.paths {
			one := q.sides(side{x, x.paths[i], x.escapes[i]}, side{y, y.paths[j], y.escapes[j]})
			if one.Result != NoAlias {
				return one
			}
			for _, o := range one.Objects {
				if !slices.Contains(answer.Objects, o) {
					answer.Objects = append(answer.Objects, o)
				}
			}
		}
	}
	if len(answer.Objects) == 0 {
		return may(NoPromise)
	}
	return answer
}

// sides looks for one restrict pointer that separates two paths. The farthest
// goes first, since its block is the outermost and the least likely to repeat.
func (q query) sides(x, y side) Answer {
	best := may(NoPromise)
	for _, pair := range [2][2]side{{x, y}, {y, x}} {
		for _, l := range slices.Backward(pair[0].links) {
			answer := q.promise(l, pair[0], pair[1])
			if answer.Result == NoAlias {
				return answer
			}
			if answer.Reason > best.Reason {
				best = answer
			}
		}
	}
	if q.a.ownVariable(x.root, y.root) || q.a.ownVariable(y.root, x.root) { // as the other side of a copy often is
		return Answer{Result: NoAlias}
	}
	return best
}

// promise asks whether a pointer that x is based on keeps x apart from y.
func (q query) promise(l link, x, y side) Answer {
	p := l.object
	for _, s := range []side{x, y} {
		if !s.Covers(p) {
			return q.a.whyNotInForce(p, s.example)
		}
	}
	relied, avoided := q.notBasedOn(p, y, x)
	if avoided.Result != NoAlias {
		return avoided
	}
	switch {
	case l.stale:
		return may(EarlierBlock, p)
	case y.root != nil && y.root.IsUnknownProvenance():
		return may(Untraceable, p)
	case y.escapes[p] != nil, p.Decl == nil && !q.avoids(p, y):
		other := q.otherPromise(p, x, y)
		if other == nil && p.Decl == nil {
			return may(PlainPointer, p)
		} else if other == nil {
			return Answer{Reason: Escaped, Objects: []*Object{p}, Blame: y.escapes[p]}
		}
		relied = append(relied, other...)
	}
	if q.cautious && q.a.madeFrom(p, x.Profile, y) {
		return may(Source, p)
	}
	if slices.ContainsFunc(relied, func(o *Object) bool { return !q.may(o) }) {
		return may(Unguarded, p)
	}
	return Answer{Result: NoAlias, Objects: relied}
}

// notBasedOn asks whether every restrict pointer on y's path is another object
// than p. If so it returns p, and the pointers that it relied on to tell.
func (q query) notBasedOn(p *Object, y, x side) ([]*Object, Answer) {
	relied := []*Object{p}
	// Restrict keeps two holders apart only while its block lasts, since only a write through them makes it so.
	ended := func(o *Object) bool { return !x.Covers(o) || !y.Covers(o) }
	for _, k := range y.links {
		if k.object == p {
			return nil, may(SamePointer, p)
		}
		differ := q.differ(p, k)
		if differ.Result != NoAlias || slices.ContainsFunc(differ.Objects, ended) {
			return nil, may(MaybeSame, p, k.object)
		}
		relied = append(relied, differ.Objects...)
	}
	return relied, Answer{Result: NoAlias}
}

// otherPromise looks for a restrict pointer that y is based on and x is not,
// and returns it with those that it relied on. Where p has escaped, as one in
// an unknown scope always may have, y may be based on p unseen. But then y's
// pointer was made from p, and its own promise keeps x away.
func (q query) otherPromise(p *Object, x, y side) []*Object {
	for _, k := range y.links {
		o := k.object
		if k.stale || !x.Covers(o) || !y.Covers(o) || !q.may(o) || q.cautious && !q.a.vouches(p, o) {
			continue
		}
		if relied, _ := q.notBasedOn(o, x, y); relied != nil {
			return relied
		}
	}
	return nil
}

func (q query) may(o *Object) bool { return q.usable == nil || q.usable(o) }

// avoids reports whether a pointer in an unknown scope promises to avoid a
// path that may be plain: that of a named variable, or of a field of its holder.
func (q query) avoids(p *Object, y side) bool {
	switch root := y.root; {
	case root == nil, root.Op == ir.OpNull, slices.Contains(y.holders, p):
		return true
	case !q.cautious:
		return q.a.namesOther(root, p.Intrinsics[0]) || root.Op.IsCall() && q.a.isFresh(root)
	}
	return !y.indirect && q.a.namesOther(y.root, p.Intrinsics[0])
}

// differ asks whether p is another object than a pointer on the other path.
func (q query) differ(p *Object, k link) Answer {
	o := k.object
	switch {
	case p.Decl != nil && o.Decl != nil:
		if q.a.differByName(p, o) {
			return Answer{Result: NoAlias}
		}
		if q.cautious || k.stale || p.InRegister() || o.InRegister() { // an index may change while the scope lasts
			return may(MaybeSame)
		}
	case p.InRegister() || o.InRegister():
		return Answer{Result: NoAlias}
	case p.read.Addr.Op == ir.OpNull || o.read.Addr.Op == ir.OpNull:
		return may(MaybeSame)
	case q.a.ObjectsDiffer(p.read.Addr, o.read.Addr), TypesDiffer(p.read.Instr, o.read.Instr):
		return Answer{Result: NoAlias}
	case k.stale || q.cautious && (p.Decl != nil || o.Decl != nil):
		return may(MaybeSame)
	}
	if q.depth++; q.depth > maxDepth {
		return may(MaybeSame)
	}
	return q.accesses(p.read, o.read)
}

func isFunction(v *ir.Value) bool {
	return v.Op == ir.OpAsm || v.Op == ir.OpGlobal && v.Global.Func != nil
}
