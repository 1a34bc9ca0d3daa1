package naming

// This file spells an address as an expression.

import (
	"cmp"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"fullrestrict/ir"
)

// maxSteps bounds the pointers and calls that one name is followed through.
const maxSteps = 100

func named(o *Object) *Object {
	if o.Name == "" {
		return nil
	}
	return o
}

// object returns what is at an address. With scalar set it goes on into a struct or an array that starts there.
func (n *Namer) object(in *frame, addr *ir.Value, scalar bool) (o Object) {
	if n.steps--; n.steps < 0 {
		return o
	}
	path := n.describer.Path(in.fn, addr, scalar)
	base := path.Base
	if base.Op == ir.OpAlloca && base.Elem.IsAggregate() && n.hides(in, path.Variable) {
		o = *cmp.Or(n.standIn(in, base), &o)
	}
	switch {
	case o.Name != "":
	case path.Variable != nil:
		o = Object{Name: path.Variable.Get("name").Str(), Entry: path.Variable, Whole: true}
	case base.Op == ir.OpGlobal:
		o = Object{Name: demangle.Filter(ir.Unquote(base.Global.Name)), Symbol: ir.Unquote(base.Global.Name)}
	case base.IsIntrinsic() && len(base.CallArgs()) > 0 && base.Args[0].Type.IsPointer(): // the address of a thread's variable
		o = n.object(in, base.Args[0], scalar && len(path.Steps) == 0)
	default:
		if o = n.pointee(in, base); path.Indexed || o.pointee && subscripts(addr, base) {
			o.index()
		}
	}
	if o.Name == "" {
		return Object{}
	}
	for _, member := range path.Steps {
		o.step(member, member != nil && n.isPrivate(member))
	}
	// An address that was followed to where it was taken may have shown more than its type does here.
	o.Restrict = path.Restrict || o.Restrict && len(path.Steps) == 0
	return o
}

// subscripts reports whether the way from a pointer to an address starts with an index, which may be 0.
func subscripts(addr, base *ir.Value) bool {
	for ; addr != base && len(addr.Args) > 0; addr = addr.Args[0] {
		if addr.Op == ir.OpGEP && addr.Args[0] == base {
			return len(addr.Args) == 2 && addr.Elem != ir.I8
		}
	}
	return false
}

// pointee returns what a pointer value points to.
func (n *Namer) pointee(in *frame, v *ir.Value) (o Object) {
	if v.Op == ir.OpLoad {
		o = n.target(in, v)
	} else if v.Op.IsCall() && v.CalledFunc() != nil {
		return n.result(in, v)
	}
	if o.Name != "" {
		return o
	}
	var via *Object
	switch v.Op {
	case ir.OpLoad:
		via = n.loaded(in, v)
	case ir.OpParam:
		return n.passed(in, v)
	case ir.OpPhi:
		via = n.object(in, v.Args[0], false).Via
	case ir.OpSelect:
		via = n.object(in, v.Args[1], false).Via
	case ir.OpExtractValue:
		return n.pointee(in, v.Args[0])
	}
	if via == nil {
		return o
	}
	return through(via)
}

// through returns what a named pointer points to.
func through(via *Object) Object {
	o := Object{Name: via.Name, Via: via, Entry: via.Entry}
	switch {
	case via.inside:
		o.Name = indexed(via.Name)
	case !via.Whole || !strings.HasSuffix(kindOf(via.Entry), "reference_type"):
		o.Name, o.pointee = "*"+via.Name, true
	}
	return o
}

// pointer returns the pointer that a value is or was made from, or nil.
func (n *Namer) pointer(in *frame, v *ir.Value) *Object { return n.pointee(in, v).Via }

// loaded returns the pointer that a load reads, or nil.
func (n *Namer) loaded(in *frame, load *ir.Value) *Object {
	o := n.object(in, load.Addr(), true)
	if o.pointee && !o.inside {
		o.Name = o.Via.Name + "[]"
	}
	o.pointee = false
	return named(&o)
}

// result returns what the result of a call points to. For an accessor that is
// the data of the member which it reads, in the terms of the caller.
func (n *Namer) result(in *frame, call *ir.Value) (o Object) {
	callee := call.CalledFunc()
	for v := range callee.Instrs() {
		if v.Op == ir.OpRet && len(v.Args) > 0 && v.Args[0].Type.HoldsPointer() {
			o = n.object(&frame{fn: callee, call: call, caller: in, accessor: true}, v.Args[0], false)
		}
	}
	name, _, _ := strings.Cut(cmp.Or(callee.Subprogram().Get("name").Str(), Function(callee)), "<")
	switch {
	case o.Name == "":
		o = Object{Name: name + "()[]", Via: &Object{Name: name + "()"}}
	case name == "operator[]" && o.Via != nil && o.Via.Holder != "" && o.Name == indexed(o.Via.Name):
		if view := n.object(in, call.Args[0], false); view.Name != "" && !view.pointee {
			o.Name = indexed(view.Name)
		}
	}
	return o
}

func indexed(name string) string {
	if strings.HasPrefix(name, "*") {
		name = "(" + name + ")"
	}
	return name + "[]"
}

// index moves to another element of the same array.
func (o *Object) index() {
	switch {
	case o.pointee:
		o.Name = indexed(o.Via.Name)
	case o.Name != "" && !strings.HasSuffix(o.Name, "[]"):
		o.Name = indexed(o.Name)
	}
	o.pointee, o.Whole = false, false
}

// step moves into a member, or for nil into an element. A private member leaves the name as it is.
func (o *Object) step(member *ir.Node, private bool) {
	if o.Whole = member != nil; member == nil {
		o.Name, o.pointee, o.inside = strings.TrimPrefix(o.Name, "*")+"[]", false, false
		return
	}
	separator := "."
	if o.Holder, o.Entry, o.Symbol = o.Name, member, ""; o.pointee {
		o.Holder, separator = o.Via.Name, "->"
	}
	if o.inside = private || o.stand; !o.inside {
		o.Name, o.pointee = strings.TrimPrefix(o.Holder+separator+member.Get("name").Str(), "this->"), false
	}
}
