package alias

import "fullrestrict/ir"

// TypesDiffer reports whether the !tbaa tags of two instructions keep them
// apart. A tag names a base type, the type accessed and its offset in the base.
// Two accesses can overlap only if one may be to a part of the other's base.
func TypesDiffer(x, y *ir.Value) bool {
	p, q := x.Meta.Get("tbaa"), y.Meta.Get("tbaa")
	if p == q || !isPathTag(p) || !isPathTag(q) {
		return false
	}
	common := commonType(p.At(1).Node, q.At(1).Node)
	if common == nil {
		return false
	}
	for _, tags := range [][2]*ir.Node{{p, q}, {q, p}} {
		if part, same := partOf(tags[0], tags[1], common); part {
			return !same
		}
	}
	return true
}

// AccessedType returns the scalar type in the !tbaa tag of a load or a store, or nil.
func AccessedType(v *ir.Value) *ir.Node {
	if tag := v.Meta.Get("tbaa"); v.IsSimple() && isPathTag(tag) {
		return tag.At(1).Node
	}
	return nil
}

// isPathTag reports whether a tag has the form that clang writes by default.
func isPathTag(tag *ir.Node) bool {
	base := tag.At(0).Node
	return base != nil && base.At(0).Node == nil && tag.At(1).Node != nil && len(tag.Fields()) >= 3
}

// commonType returns the nearest scalar type that two others descend from, or nil.
func commonType(x, y *ir.Node) *ir.Node {
	for i := 0; x != nil && i < maxSteps; x, i = x.At(1).Node, i+1 {
		for t, j := y, 0; t != nil && j < maxSteps; t, j = t.At(1).Node, j+1 {
			if t == x {
				return x
			}
		}
	}
	return nil
}

// partOf reports whether inner's base may lie on the way from outer's base to
// what outer accesses, and if so whether the two may then be one member.
func partOf(outer, inner, common *ir.Node) (part, same bool) {
	t, offset := outer.At(0).Node, outer.At(2).Int()
	if t == common && outer.At(1).Node == common {
		return true, true
	}
	for range maxSteps {
		if t == nil {
			return false, false
		}
		if t == inner.At(0).Node {
			return true, offset == inner.At(2).Int() || t == outer.At(1).Node || t == inner.At(1).Node
		}
		var member *ir.Node
		var start int64
		for i := 1; i < len(t.Fields()) && t.At(i+1).Int() <= offset; i += 2 {
			member, start = t.At(i).Node, t.At(i+1).Int()
		}
		t, offset = member, offset-start
	}
	return true, true
}
