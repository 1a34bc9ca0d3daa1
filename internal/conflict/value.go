package conflict

import (
	"fullrestrict/ir"
	"fullrestrict/pass"
)

// A value is an unknown term plus a constant. Equal terms are equal at run
// time. Term 0 is zero, so a value with that term is a constant.
type value struct {
	term   int
	offset int64
}

// A formula is how a term is made: from an instruction's unknown result, or from other values.
type formula struct {
	op     ir.Op
	typ    *ir.Type
	x, y   value
	source *ir.Value
	time   int
}

// maxDepth bounds the expression behind one value.
const maxDepth = 10

// values evaluates a function's values at one point of a walk.
type values struct {
	layout *ir.Layout
	terms  map[formula]int
	// known holds the results of the instructions that the walk has run.
	known map[*ir.Value]value
}

func (vs *values) term(f formula) value {
	if vs.terms[f] == 0 {
		vs.terms[f] = len(vs.terms) + 1
	}
	return value{term: vs.terms[f]}
}

// of returns the present value of an operand.
func (vs *values) of(v *ir.Value, depth int) value {
	if known, ok := vs.known[v]; ok {
		return known
	}
	return vs.compute(v, depth, 0)
}

// compute works a value out from its operands. One that is unknown gets a term of its own for each time.
func (vs *values) compute(v *ir.Value, depth, time int) value {
	arg := func(i int) value { return vs.of(v.Args[i], depth+1) }
	switch {
	case v.Op == ir.OpInt:
		return value{offset: v.Int}
	case v.Op == ir.OpNull:
		return value{}
	case depth > maxDepth:
	case v.Op == ir.OpBitcast, v.Intrinsic() == ir.ArgGuard, v.Intrinsic() == ir.CopyGuard, v.IsRestrict():
		return arg(0)
	case v.Op == ir.OpGEP && v.Type.IsPointer():
		if steps, sized := vs.layout.Steps(v); sized {
			sum := arg(0)
			for _, step := range steps {
				if sum.offset += step.Offset; step.Stride != 0 {
					sum = vs.add(sum, vs.scale(vs.of(step.Index, depth+1), step.Stride))
				}
			}
			return sum
		}
	case v.Op == ir.OpSelect:
		if condition := arg(0); condition.term == 0 {
			return arg(2 + int(condition.offset))
		}
	case v.Op.IsPure() && v.Op != ir.OpPhi && v.Type.Kind == ir.KindInt && len(v.Args) > 0 && len(v.Args) <= 2 && v.Op != ir.OpExtractValue:
		return vs.arithmetic(v, arg(0), arg(len(v.Args)-1), time)
	}
	return vs.term(formula{source: v, time: time})
}

func (vs *values) arithmetic(v *ir.Value, x, y value, time int) value {
	if x.term == 0 && y.term == 0 {
		if n, ok := pass.Evaluate(v, x.offset, y.offset); ok {
			return value{offset: n}
		}
	}
	exact := v.HasFlag("nsw") || v.Type.Bits >= 64
	switch {
	case v.Op == ir.OpICmp && x.term == y.term && (x.term != 0 || v.Args[0].Type.IsPointer()):
		low := min(x.offset, y.offset) // only the offsets differ, so compare those
		offsets := &ir.Value{Op: ir.OpICmp, Type: ir.I1, Flags: v.Flags, Args: []*ir.Value{{Type: ir.I64}}}
		if holds, ok := pass.Evaluate(offsets, x.offset-low, y.offset-low); ok {
			return value{offset: holds}
		}
	case v.Op == ir.OpICmp, v.Op == ir.OpFCmp:
		return vs.term(formula{source: v, time: time})
	case v.Op == ir.OpSExt, v.Op == ir.OpPtrToInt && exact:
		return x
	case v.Op == ir.OpAdd && exact:
		return vs.add(x, y)
	case v.Op == ir.OpSub && exact && (y.term == 0 || y.term == x.term):
		return value{x.term - y.term, x.offset - y.offset}
	case v.Op == ir.OpMul && exact && y.term == 0:
		return vs.scale(x, y.offset)
	case v.Op == ir.OpMul && exact && x.term == 0:
		return vs.scale(y, x.offset)
	}
	return vs.term(formula{op: v.Op, typ: v.Type, x: x, y: y})
}

func (vs *values) add(x, y value) value {
	sum := value{x.term + y.term, x.offset + y.offset}
	if x.term != 0 && y.term != 0 {
		sum.term = vs.term(formula{op: ir.OpAdd, x: value{term: min(x.term, y.term)}, y: value{term: max(x.term, y.term)}}).term
	}
	return sum
}

func (vs *values) scale(x value, factor int64) value {
	if x.term != 0 && factor != 1 {
		x.term = vs.term(formula{op: ir.OpMul, x: value{term: x.term}, y: value{offset: factor}}).term
	}
	return value{x.term, x.offset * factor}
}
