package alias

import (
	"slices"

	"fullrestrict/ir"
)

// Bounds on tracing one pointer. Past them it may be based on anything.
const (
	maxPaths = 16
	maxSteps = 512
)

// A link is a restrict pointer that a value is based on.
type link struct {
	object *Object
	// stale is set if the value may come from an earlier execution of the pointer's block.
	stale bool
}

// A path is one way in which a pointer came to be.
type path struct {
	links []link    // the nearest first
	root  *ir.Value // nil for errno
}

// A lane is a pointer, or one element of a vector of pointers.
type lane struct {
	value *ir.Value
	index int64 // anyLane for a scalar, and where it is not known
}

const anyLane = -1

// origins returns what a pointer is computed from, or nothing if it is a root.
// At a guard it follows the provenance or the address, as asked.
func origins(l lane, provenance bool) []lane {
	v := l.value
	from := func(values ...*ir.Value) (lanes []lane) {
		for _, arg := range values {
			if arg.Type.Kind != ir.KindVector {
				lanes = append(lanes, lane{arg, anyLane})
			} else {
				lanes = append(lanes, lane{arg, l.index})
			}
		}
		return lanes
	}
	switch v.Op {
	case ir.OpGEP, ir.OpBitcast, ir.OpAddrSpaceCast, ir.OpFreeze:
		return from(v.Args[0])
	case ir.OpPhi:
		return from(v.Args...)
	case ir.OpSelect:
		return from(v.Args[1:]...)
	case ir.OpExtractElement:
		return []lane{{v.Args[0], laneNumber(v.Args[1])}}
	case ir.OpInsertElement:
		if at := laneNumber(v.Args[2]); at == anyLane || l.index == anyLane {
			return from(v.Args[:2]...)
		} else if at == l.index {
			return from(v.Args[1])
		}
		return from(v.Args[0])
	case ir.OpShuffleVector:
		width, pick := v.Args[0].Type.Len, laneNumber(element(v.Args[2], l.index))
		if pick == anyLane || pick >= 2*width {
			return []lane{{v.Args[0], anyLane}, {v.Args[1], anyLane}}
		}
		return []lane{{v.Args[pick/width], pick % width}}
	case ir.OpConst:
		if v.Type.Kind == ir.KindVector && element(v, l.index) != v {
			return from(element(v, l.index))
		} else if v.Type.Kind == ir.KindVector {
			return from(v.Args...)
		}
	}
	if in := v.Intrinsic(); in == ir.ArgGuard && provenance && v.Args[1].Op != ir.OpUndef {
		return from(v.Args[1])
	} else if in == ir.ArgGuard || in == ir.CopyGuard || v.IsRestrict() || passesPointer(v) {
		return from(v.Args[0])
	}
	return nil
}

func laneNumber(v *ir.Value) int64 {
	switch {
	case v.Op == ir.OpZero:
		return 0
	case v.Op == ir.OpInt && v.Int >= 0:
		return v.Int
	}
	return anyLane
}

// element returns one lane of a constant vector, or the vector if it cannot.
func element(vector *ir.Value, i int64) *ir.Value {
	if vector.Op == ir.OpConst && i >= 0 && i < int64(len(vector.Args)) {
		return vector.Args[i]
	}
	return vector
}

// roots returns the values that an address is an offset from. Where there are
// too many it returns the address itself, which then stands for anything.
func roots(addr *ir.Value) (found []*ir.Value) {
	work := []lane{{addr, anyLane}}
	for i := 0; i < len(work); i++ {
		next := origins(work[i], false)
		if next == nil {
			found = append(found, work[i].value)
		}
		for _, l := range next {
			if !slices.Contains(work, l) {
				work = append(work, l)
			}
		}
		if len(work) > maxSteps/4 {
			return []*ir.Value{addr}
		}
	}
	return found
}

// Strip returns what a pointer is an offset from, short of any phi or restrict pointer.
func Strip(v *ir.Value) *ir.Value {
	for range maxSteps {
		if v.Op != ir.OpGEP && v.Op != ir.OpBitcast {
			break
		}
		v = v.Args[0]
	}
	return v
}

// A tracer enumerates the paths of one pointer.
type tracer struct {
	a     *Analysis
	paths []path
	seen  []visit
	steps int
}

type visit struct {
	lane
	links []link
	low   int
}

// pathsOf returns the paths of a provenance. If it has too many, the only one ends at unknown_provenance.
func (a *Analysis) pathsOf(v *ir.Value) []path {
	if v == nil {
		return []path{{}}
	}
	v = Strip(v)
	paths, known := a.paths[v]
	if !known {
		t := &tracer{a: a}
		t.trace(lane{v, anyLane}, nil, len(a.CFG.Order))
		if paths = t.paths; t.steps > maxSteps || len(paths) > maxPaths {
			paths = []path{{root: a.m.Const(v.Type, "unknown_provenance")}}
		}
		a.paths[v] = paths
	}
	return paths
}

// trace follows a pointer back. Low is the place, in reverse postorder, of the
// first block whose phi it has passed. A value can outlive the start of a scope
// only by way of a phi that is not below that start.
func (t *tracer) trace(l lane, links []link, low int) {
	v := l.value
	if t.steps++; t.steps > maxSteps || v.Block != nil && !t.a.CFG.Reachable(v.Block) {
		return
	}
	if v.Op == ir.OpPhi {
		low = min(low, t.a.CFG.Index(v.Block))
		for _, old := range t.seen {
			if old.lane == l && old.low <= low && slices.Equal(old.links, links) {
				return
			}
		}
		t.seen = append(t.seen, visit{l, links, low})
	}
	if o := t.a.objectOf[v]; o != nil && !slices.ContainsFunc(links, func(k link) bool { return k.object == o }) {
		links = append(links[:len(links):len(links)], link{o, low <= t.a.CFG.Index(o.Start.Block)})
	}
	next := origins(l, true)
	for _, from := range next {
		t.trace(from, links, low)
	}
	nowhere := v.Op == ir.OpUndef || v.Op == ir.OpPoison
	if next == nil && !nowhere && !slices.ContainsFunc(t.paths, func(p path) bool { return p.root == v && slices.Equal(p.links, links) }) {
		t.paths = append(t.paths, path{links, v})
	}
}

// Keeps reports whether a pointer is sure to be based on o, or to be null, so that assigning it to o brings in nothing new.
func (a *Analysis) Keeps(o *Object, v *ir.Value) bool {
	return !slices.ContainsFunc(a.pathsOf(v), func(p path) bool {
		return !slices.Contains(p.links, link{object: o}) && p.root.Op != ir.OpNull
	})
}

// isVariable reports whether a root is the address of a named variable.
func isVariable(root *ir.Value) bool {
	return root.Op == ir.OpAlloca || root.Op == ir.OpGlobal && root.Global.IsVariable()
}

func (a *Analysis) isStackSlot(root *ir.Value) bool {
	return root.Op == ir.OpAlloca || root.Op == ir.OpParam && a.m.Attrs(root.Text).Has("byval")
}

// isFresh reports whether a root is an object that the function's caller cannot have pointed to.
func (a *Analysis) isFresh(root *ir.Value) bool {
	return a.isStackSlot(root) || root.Op.IsCall() && a.m.ResultAttrs(root).Has("noalias")
}

// identified reports whether a root is an object that no other such root is part of.
func (a *Analysis) identified(root *ir.Value) bool { return isVariable(root) || a.isFresh(root) }
