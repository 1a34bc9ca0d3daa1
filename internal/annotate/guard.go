package annotate

import "fullrestrict/ir"

// copied returns the type of the object that a memcpy copies whole, if it holds restrict pointers.
func (fl *follower) copied(copy *ir.Value) *ctype {
	size := copy.Args[2]
	if size.Op != ir.OpInt {
		return nil
	}
	return fl.find(fl.placeOf(copy.Args[1]), func(t *ctype) bool {
		return t.kind != pointer && t.size == size.Int && fl.holdsRestrict(t)
	}).typ
}

// layout describes, for a copy guard, where an object has restrict pointers.
// Index paths need the IR type, which only a typed pointer gives.
func (ts *types) layout(t *ctype, block *ir.Value) *ir.Node {
	if elem := block.Type.Elem; elem != nil && ts.fits(t, elem) {
		return ts.m.Tuple(ts.paths(nil, t, elem, []ir.Field{ir.IntField(-1)})...)
	}
	return ts.offsets(t)
}

// paths appends the index path of each restrict pointer in t. Any index matches -1.
func (ts *types) paths(list []*ir.Node, t *ctype, irType *ir.Type, path []ir.Field) []*ir.Node {
	if t == nil || !ts.holdsRestrict(t) {
		return list
	}
	path = path[:len(path):len(path)]
	switch t.kind {
	case pointer:
		return append(list, ts.m.NewNode("", path...))
	case array:
		return ts.paths(list, t.elem, irType.Elem, append(path, ir.IntField(-1)))
	}
	for i, fieldType := range irType.Fields {
		member := ts.narrow(place{typ: t, offset: ts.m.Layout.Offset(irType, int64(i))}, fieldType)
		list = ts.paths(list, member.typ, fieldType, append(path, ir.IntField(int64(i))))
	}
	return list
}

// offsets returns t's size, then for each part that holds restrict pointers its
// offset, a pointer's size or a nested layout, and how often it repeats.
func (ts *types) offsets(t *ctype) *ir.Node {
	parts := ts.fields(t)
	if t.kind == array {
		parts = []field{{typ: t}}
	}
	fields := []ir.Field{ir.IntField(t.size)}
	for _, part := range parts {
		if !ts.holdsRestrict(part.typ) {
			continue
		}
		elem, count := part.typ, int64(1)
		for ; elem.kind == array; elem = elem.elem {
			count *= elem.count
		}
		what := ir.IntField(elem.size)
		if elem.kind != pointer {
			what = ir.Field{Node: ts.offsets(elem)}
		}
		fields = append(fields, ir.IntField(part.offset), what, ir.IntField(count))
	}
	return ts.m.NewNode("", fields...)
}
