package alias

import (
	"slices"

	"fullrestrict/ir"
)

// An Object is one restrict pointer, over a stretch of code in which it keeps one promise.
type Object struct {
	// ID is its index in [Analysis.Objects].
	ID    int
	Scope *ir.Node
	// Decl is its llvm.noalias.decl, or nil in an unknown scope.
	Decl *ir.Value
	// Intrinsics holds its restrict intrinsics: one for each read, or, once it
	// is in a register, one for each assignment.
	Intrinsics []*ir.Value
	// Start is where its promise begins anew: at its decl, or, for a pointer in
	// memory, at the last point before its reads where it, or its address, may have changed.
	Start Point

	read    Access // of the pointer itself
	cell    *cell  // of a pointer in memory; nil if its value cannot be followed
	version Point  // of the cell

	escapes      []*ir.Value
	escapesKnown bool
	sources      *sources
}

// InRegister reports whether o is a declared pointer that no longer has an address.
func (o *Object) InRegister() bool {
	addr := Base(o.read.Addr)
	return o.Decl != nil && addr.IsConst() && addr.Op != ir.OpGlobal
}

// IsParameter reports whether o stands for a noalias parameter.
func (o *Object) IsParameter() bool { return o.Decl != nil && o.Decl.Meta.Get(ir.MetaParameter) != nil }

// Objects returns the restrict pointers that the function uses.
func (a *Analysis) Objects() []*Object { return a.objects }

// ObjectOf returns the object of a restrict intrinsic.
func (a *Analysis) ObjectOf(intrinsic *ir.Value) *Object { return a.objectOf[intrinsic] }

// Holder returns the nearest pointer that is known at o.Start and that leads to o's storage.
func (a *Analysis) Holder(o *Object) *ir.Value {
	v := Base(o.read.Addr)
	for a.later(o.Start, a.After(v)) != o.Start && (v.Op == ir.OpLoad || isThreadLocal(v)) {
		v = Base(v.Args[0])
	}
	if a.later(o.Start, a.After(v)) != o.Start {
		return nil
	}
	return v
}

type objectKey struct {
	scope   *ir.Node
	decl    *ir.Value
	objID   int64
	base    *ir.Value
	offset  int64
	cell    *cell
	version Point
}

func (a *Analysis) findObjects() {
	starts := map[*ir.Node]Point{} // of the unknown scopes that were inlined
	for v := range a.Func.Instrs() {
		if v.Intrinsic() == ir.ScopeDecl {
			starts[v.Scope()] = a.After(v)
		}
	}
	for _, v := range a.restricts {
		if load := a.loadBehind(v); load != nil {
			a.reads[load] = true
		}
	}
	known := map[objectKey]*Object{}
	for _, v := range a.restricts {
		o := &Object{ID: len(a.objects), Scope: v.Scope(), Decl: v.Decl(), read: a.accessAt(v)}
		key := objectKey{scope: o.Scope, decl: o.Decl, objID: v.ObjID()}
		if o.Decl == nil {
			key.objID = 0
			a.locate(o, v, starts)
		} else if o.Start = a.After(o.Decl); !a.placeOf(o, &key) {
			key.base = a.pure.of(v.PAddr()).value
		}
		if o.Decl != nil && !o.InRegister() {
			a.date(o, v, a.variableCell(o.read))
		}
		if key.cell, key.version = o.cell, o.version; o.cell == nil && !o.InRegister() {
			key.base = v
		}
		if known[key] == nil {
			known[key], a.objects = o, append(a.objects, o)
			a.index(o)
		}
		o = known[key]
		o.Intrinsics, a.objectOf[v] = append(o.Intrinsics, v), o
	}
}

// placeOf fills in where a declared pointer lies within its variable, if that is a constant.
func (a *Analysis) placeOf(o *Object, key *objectKey) bool {
	f := a.pure.form(o.read.Addr)
	key.offset = f.offset
	if f.base.Op == ir.OpIntToPtr && f.base.IsConst() && f.base.Args[0].Op == ir.OpInt {
		key.offset += f.base.Args[0].Int
	} else if f.base.Op != ir.OpNull {
		key.base = f.base
	}
	return len(f.terms) == 0
}

// locate finds the cell of a pointer in an unknown scope, and the point since which it has had its value.
func (a *Analysis) locate(o *Object, v *ir.Value, starts map[*ir.Node]Point) {
	o.Start = a.folded.of(v.PAddr()).anchor
	if start, inlined := starts[o.Scope]; inlined && a.Precedes(start, v) {
		o.Start = a.later(o.Start, start)
	} else if inlined {
		return
	}
	a.date(o, v, a.cell(o.read, true))
}

// date notes which version of its cell an intrinsic reads, unless that is out of date by then.
func (a *Analysis) date(o *Object, v *ir.Value, c *cell) {
	version := a.version(c, v)
	if load := a.loadBehind(v); c != nil && (load == nil || a.version(c, load) == version) {
		o.cell, o.version, o.Start = c, version, a.later(o.Start, version)
	}
}

func (a *Analysis) index(o *Object) {
	if o.Decl != nil {
		a.declared[o.Scope] = append(a.declared[o.Scope], o)
		return
	}
	if a.undeclared[o.Scope] = append(a.undeclared[o.Scope], o); o.cell == nil {
		return
	}
	if !slices.Contains(a.held[o.Scope], o.cell) {
		a.held[o.Scope] = append(a.held[o.Scope], o.cell)
	}
	o.cell.objects[generation{o.Scope, o.version}] = o
}

// loadBehind returns the load that gave a restrict intrinsic the pointer's value, or nil.
func (a *Analysis) loadBehind(restrict *ir.Value) *ir.Value {
	if v := Base(restrict); v.Op == ir.OpLoad && a.alike.of(v.Addr()).value == a.alike.of(restrict.PAddr()).value {
		return v
	}
	return nil
}

// differByName reports whether two declared pointers are different variables, or different fixed parts of one.
func (a *Analysis) differByName(p, q *Object) bool {
	if p.Scope != q.Scope || p.Intrinsics[0].ObjID() != q.Intrinsics[0].ObjID() {
		return true
	}
	var x, y objectKey
	return a.placeOf(p, &x) && a.placeOf(q, &y) && x.base == y.base && x.offset != y.offset
}
