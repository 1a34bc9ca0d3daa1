package alias

import (
	"cmp"
	"slices"

	"fullrestrict/ir"
)

// A numbering finds the values that are computed alike. Each Analysis has three:
//
//   - pure takes no two loads to be equal;
//   - folded also equates loads of one address with no write between, where they lead to a restrict pointer;
//   - alike equates any two loads of one address, and only says that a program looks as if it means one value.
type numbering struct {
	a *Analysis
	// since returns the point from which a load's value has been in memory, or false to keep the load distinct.
	since   func(load *ir.Value) (Point, bool)
	numbers map[*ir.Value]number
	table   map[expression]*ir.Value
	forms   map[*ir.Value]*form
}

// A number stands for a value. Two values with one number are equal as long as the anchor is not passed again.
type number struct {
	value  *ir.Value
	anchor Point // the first point at which all that it is computed from is known
}

type expression struct {
	op         ir.Op
	typ, elem  *ir.Type
	detail     string
	args       [5]*ir.Value
	generation Point
}

func (a *Analysis) number() {
	numbering := func(since func(*ir.Value) (Point, bool)) *numbering {
		return &numbering{a, since, map[*ir.Value]number{}, map[expression]*ir.Value{}, map[*ir.Value]*form{}}
	}
	a.pure = numbering(func(*ir.Value) (Point, bool) { return Point{}, false })
	a.alike = numbering(func(*ir.Value) (Point, bool) { return Point{a.Func.Entry(), nil}, true })
	leading := map[*ir.Value]bool{} // the loads on the way to a restrict pointer, by their alike number
	var mark func(v *ir.Value, depth int)
	mark = func(v *ir.Value, depth int) {
		if v = through(v); v.Op == ir.OpLoad {
			leading[a.alike.of(v).value] = true
		}
		for i := 0; i < len(v.Args) && depth > 0 && (v.Op.IsPure() || v.Op == ir.OpLoad); i++ {
			mark(v.Args[i], depth-1)
		}
	}
	for _, v := range a.restricts {
		if v.Decl() == nil {
			mark(v.PAddr(), 8)
		}
	}
	a.folded = numbering(func(load *ir.Value) (Point, bool) {
		if !leading[a.alike.of(load).value] {
			return Point{}, false
		}
		c := a.cell(a.Effects(load).Accesses[0], false)
		return a.version(c, load), c != nil
	})
}

// through returns the value that v is another name for.
func through(v *ir.Value) *ir.Value {
	for range maxSteps {
		if in := v.Intrinsic(); v.Op == ir.OpBitcast && v.Type.IsPointer() || in.IsDialect() && in != ir.NoAliasDecl {
			v = v.Args[0]
		} else {
			break
		}
	}
	return v
}

func (n *numbering) of(v *ir.Value) number {
	v = through(v)
	num, known := n.numbers[v]
	if known {
		return num
	}
	num = number{v, n.a.After(v)}
	n.numbers[v] = num
	e := expression{op: v.Op, typ: v.Type, elem: v.Elem}
	anchor, args := Point{Block: n.a.Func.Entry()}, v.Args
	switch {
	case len(args) > len(e.args) || v.Block != nil && !n.a.CFG.Reachable(v.Block):
		return num
	case v.Op == ir.OpICmp || v.Op == ir.OpFCmp:
		e.detail = v.Flags
	case v.Op.IsPure() && !v.IsConst():
		e.detail = v.Text
	case v.Op == ir.OpLoad && v.IsSimple():
		since, ok := n.since(v)
		if !ok {
			return num
		}
		if e.generation, anchor, args = since, since, args[:1]; v.Type.IsPointer() {
			e.typ = nil
		}
	case v.Op == ir.OpGEP, isThreadLocal(v), v.Op.IsCall() && n == n.a.alike && !n.a.mayAllocate(v):
	default:
		return num
	}
	for i, arg := range args {
		operand := n.of(arg)
		e.args[i], anchor = operand.value, n.a.later(anchor, operand.anchor)
	}
	if n.table[e] == nil {
		n.table[e] = v
	}
	num = number{n.table[e], anchor}
	n.numbers[v] = num
	return num
}

// mayAllocate reports whether a call looks more like xmalloc(n) than like a getter.
func (a *Analysis) mayAllocate(call *ir.Value) bool {
	return a.Effects(call).Clobbers && slices.ContainsFunc(call.CallArgs(), func(arg *ir.Value) bool { return arg.Type.Kind == ir.KindInt })
}

// A form is an address as a base, plus a constant, plus multiples of integers.
type form struct {
	base     *ir.Value
	offset   int64
	terms    []term
	inBounds bool // no step wraps around
}

type term struct {
	value  *ir.Value
	extend ir.Op // how it is widened: OpSExt, OpZExt or OpInvalid
	scale  int64
}

// maxTerms bounds a form.
const maxTerms = 16

func (n *numbering) form(addr *ir.Value) *form {
	addr = through(addr)
	f := n.forms[addr]
	if f != nil {
		return f
	}
	f = &form{base: n.of(addr).value, inBounds: true}
	n.forms[addr] = f
	if addr.Op != ir.OpGEP || !addr.Type.IsPointer() {
		return f
	}
	steps, sized := n.a.m.Layout.Steps(addr)
	inner := n.form(addr.Args[0])
	if !sized || len(inner.terms) > maxTerms {
		return f
	}
	*f = *inner
	f.terms, f.inBounds = slices.Clone(f.terms), f.inBounds && addr.HasFlag("inbounds")
	for _, step := range steps {
		n.addStep(f, step, addr.Type)
	}
	return f
}

func (n *numbering) addStep(f *form, step ir.Step, pointer *ir.Type) {
	if f.offset += step.Offset; step.Stride == 0 {
		return
	}
	extend := ir.OpInvalid
	if int64(step.Index.Type.Bits) < n.a.m.Layout.Bits(pointer) {
		extend = ir.OpSExt
	}
	n.addIndex(f, step.Index, extend, step.Stride, 6)
}

// addIndex adds scale times v to a form. It looks through arithmetic that commutes with the widening.
func (n *numbering) addIndex(f *form, v *ir.Value, extend ir.Op, scale int64, depth int) {
	exact := depth > 0 && !v.IsConst() && (extend == ir.OpInvalid || extend == ir.OpSExt && v.HasFlag("nsw") || extend == ir.OpZExt && v.HasFlag("nuw"))
	constant := func(v *ir.Value) bool { return v.Op == ir.OpInt && (v.Int >= 0 || extend != ir.OpZExt) }
	if exact && v.Op.IsBinary() && !v.HasFlag("nsw") {
		f.inBounds = false
	}
	switch {
	case constant(v):
		f.offset += scale * v.Int
	case v.Op == ir.OpZExt && depth > 0, v.Op == ir.OpSExt && extend != ir.OpZExt && depth > 0:
		n.addIndex(f, v.Args[0], v.Op, scale, depth-1)
	case exact && v.Op == ir.OpAdd:
		n.addIndex(f, v.Args[0], extend, scale, depth-1)
		n.addIndex(f, v.Args[1], extend, scale, depth-1)
	case exact && v.Op == ir.OpSub:
		n.addIndex(f, v.Args[0], extend, scale, depth-1)
		n.addIndex(f, v.Args[1], extend, -scale, depth-1)
	case exact && v.Op == ir.OpMul && constant(v.Args[0]):
		n.addIndex(f, v.Args[1], extend, scale*v.Args[0].Int, depth-1)
	case exact && v.Op == ir.OpMul && constant(v.Args[1]):
		n.addIndex(f, v.Args[0], extend, scale*v.Args[1].Int, depth-1)
	case exact && v.Op == ir.OpShl && constant(v.Args[1]) && uint64(v.Args[1].Int) < uint64(min(v.Type.Bits, 64)-1):
		n.addIndex(f, v.Args[0], extend, scale<<v.Args[1].Int, depth-1)
	default:
		f.add(term{n.of(v).value, extend, scale})
	}
}

func (f *form) add(t term) {
	i := slices.IndexFunc(f.terms, func(u term) bool { return u.value == t.value && u.extend == t.extend })
	if i < 0 {
		f.terms = append(f.terms, t)
	} else if f.terms[i].scale += t.scale; f.terms[i].scale == 0 {
		f.terms = slices.Delete(f.terms, i, i+1)
	}
}

// minus returns how far f lies beyond g: a constant plus a multiple of stride,
// which is 0 if the distance is exact. It reports false for different bases.
func (f *form) minus(g *form) (distance, stride int64, ok bool) {
	if f.base != g.base {
		return 0, 0, false
	}
	if slices.Equal(f.terms, g.terms) {
		return f.offset - g.offset, 0, true
	}
	rest := form{terms: slices.Clone(f.terms)}
	for _, t := range g.terms {
		rest.add(term{t.value, t.extend, -t.scale})
	}
	for _, t := range rest.terms {
		for scale := max(t.scale, -t.scale); scale > 0; {
			stride, scale = scale, stride%scale
		}
		stride = cmp.Or(stride, 1)
	}
	if !f.inBounds || !g.inBounds { // only a power of two divides a sum that wraps
		stride &= -stride
	}
	return f.offset - g.offset, stride, true
}

// Distance returns how many bytes the address x lies beyond y, if that is a
// constant while neither they nor what they are computed from is computed anew.
func (a *Analysis) Distance(x, y *ir.Value) (int64, bool) { return a.pure.distance(x, y) }

func (n *numbering) distance(x, y *ir.Value) (int64, bool) {
	distance, stride, ok := n.form(x).minus(n.form(y))
	return distance, ok && stride == 0
}

// Same reports whether two values are computed alike from the same values.
func (a *Analysis) Same(x, y *ir.Value) bool { return a.pure.of(x).value == a.pure.of(y).value }

// Anchor returns the first point at which all that v is computed from is known.
// Between two passes of that point, v always has the same value.
func (a *Analysis) Anchor(v *ir.Value) Point { return a.pure.of(v).anchor }

// Base returns the pointer that an address is an offset from.
func Base(addr *ir.Value) *ir.Value {
	for range maxSteps {
		if addr = through(addr); addr.Op != ir.OpGEP || !addr.Args[0].Type.IsPointer() {
			break
		}
		addr = addr.Args[0]
	}
	return addr
}
