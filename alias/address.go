package alias

import "fullrestrict/ir"

// ByAddress compares two accesses without restrict and without scopes: by their
// addresses, and then by their types. It holds for accesses between which
// nothing that their addresses are computed from is computed anew.
func (a *Analysis) ByAddress(x, y Access) Result { return a.unaided(a.pure, x, y) }

func (a *Analysis) unaided(n *numbering, x, y Access) Result {
	r := a.byAddress(n, x, y)
	if r == MayAlias && TypesDiffer(x.Instr, y.Instr) {
		return NoAlias
	}
	return r
}

func (a *Analysis) byAddress(n *numbering, x, y Access) Result {
	if x.Size == 0 || y.Size == 0 {
		return NoAlias
	}
	if x.Addr == nil || y.Addr == nil {
		return MayAlias
	}
	distance, stride, related := n.form(x.Addr).minus(n.form(y.Addr))
	unused := 64 - min(a.m.Layout.Bits(x.Addr.Type), 64)
	distance = distance << unused >> unused
	sized := x.Size > 0 && y.Size > 0
	switch {
	case !related:
		if a.ObjectsDiffer(x.Addr, y.Addr) {
			return NoAlias
		}
	case stride == 0 && distance == 0 && x.Addr.Type.IsPointer():
		return MustAlias
	case stride == 0 && sized && (distance >= y.Size || -distance >= x.Size):
		return NoAlias
	case stride > 0 && sized:
		if at := (distance%stride + stride) % stride; at >= y.Size && at+x.Size <= stride {
			return NoAlias
		}
	}
	return MayAlias
}

// ObjectsDiffer reports whether two addresses lie in different objects, in any iterations of any loops.
func (a *Analysis) ObjectsDiffer(x, y *ir.Value) bool {
	for _, p := range a.rootsOf(x) {
		for _, q := range a.rootsOf(y) {
			if !a.pointsNowhere(p) && !a.pointsNowhere(q) && (p == q || !a.ownObject(p, q) && !a.ownObject(q, p)) {
				return false
			}
		}
	}
	return true
}

func (a *Analysis) rootsOf(addr *ir.Value) []*ir.Value {
	addr = Strip(addr)
	found, known := a.roots[addr]
	if !known {
		found = roots(addr)
		a.roots[addr] = found
	}
	return found
}

func (a *Analysis) pointsNowhere(root *ir.Value) bool {
	if root.Op == ir.OpNull || root.Op == ir.OpZero {
		return root.Type.Scalar().AddrSpace == 0 && !a.Func.Attributes().Has("null_pointer_is_valid")
	}
	return root.Op == ir.OpUndef || root.Op == ir.OpPoison
}

// ownVariable is like ownObject, for a variable alone and for any two roots.
func (a *Analysis) ownVariable(p, q *ir.Value) bool {
	return p != nil && q != nil && p != q && (isVariable(p) || a.isStackSlot(p)) && a.ownObject(p, q)
}

// ownObject reports whether the root p is an object that the different root q cannot point into.
func (a *Analysis) ownObject(p, q *ir.Value) bool {
	if !a.isFresh(p) && (p.Op != ir.OpParam || !a.m.Attrs(p.Text).Has("noalias")) {
		return isVariable(p) && isVariable(q)
	}
	if a.identified(q) || q.Op == ir.OpParam {
		return true
	}
	loaded := q.Op == ir.OpLoad || q.Op == ir.OpIntToPtr || q.Op.IsCall() && !q.IsIntrinsic()
	return loaded && !a.captured(p)
}
