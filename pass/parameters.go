package pass

// Clang gives a restrict parameter the noalias attribute, which is right for a
// whole call of a function that never assigns the parameter. This file mends
// the two cases in which it is not.
//
// A parameter that gets a new value is still one pointer in C, but the
// attribute keeps the old value apart from the new. The parameters pass drops it.
//
// When LLVM inlines the function into a loop, it turns the attribute into
// scopes that it then applies across iterations. If the function has a loop or
// a call of its own, or is large, lower guards its entry with a barrier.
// Otherwise the repair pass drops the attribute, and forward uses what it promised.

import (
	"slices"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

func isNoalias(m *ir.Module, param *ir.Value) bool {
	attrs := m.Attrs(param.Text)
	return attrs.Has("noalias") && !attrs.Has("sret", "byval")
}

// parameterDecl returns the decl of the restrict variable that a parameter initialises, or nil.
func parameterDecl(param *ir.Value) *ir.Value {
	for _, u := range param.Uses() {
		if u.Index == 0 && u.User.IsRestrict() && u.User.Decl() != nil && u.User.Block == u.User.Block.Func.Entry() {
			return u.User.Decl()
		}
		if u.Index == 0 && u.User.Op == ir.OpStore {
			for _, slotUse := range u.User.Addr().Uses() {
				if slotUse.User.Intrinsic() == ir.NoAliasDecl {
					return slotUse.User
				}
			}
		}
	}
	return nil
}

// noaliasDecl returns the decl that makes the same promise as a parameter's noalias attribute, or nil.
func noaliasDecl(m *ir.Module, param *ir.Value) *ir.Value {
	if !isNoalias(m, param) {
		return nil
	}
	return parameterDecl(param)
}

func dropNoalias(f *ir.Func, i int) {
	f.Params[i].Text = f.Module.Attrs(f.Params[i].Text).Without("noalias")
}

func parameters(u *unit, f *ir.Func) {
	var a *alias.Analysis
	for i, param := range f.Params {
		if !isNoalias(u.m, param) {
			continue
		}
		decl := parameterDecl(param)
		if u.NoNoaliasArguments && (decl != nil || param.Unused()) {
			dropNoalias(f, i)
			u.kept[f] = true
		}
		if decl == nil {
			continue
		}
		if a == nil {
			a = u.analyze(f)
		}
		assigned := slices.ContainsFunc(decl.Uses(), func(use ir.Use) bool {
			v := use.User
			return v.IsRestrict() && v.Args[0] != param && !a.Keeps(a.ObjectOf(v), v.Args[0])
		})
		if !assigned && decl.Args[0].IsConst() {
			decl.Meta.Set(ir.MetaParameter, u.m.Tuple())
		} else {
			dropNoalias(f, i)
			u.kept[f] = true
		}
	}
}

// A repair is what a function's noalias parameters need in case LLVM inlines it into a loop.
type repair struct {
	params []int
	drop   bool // the attributes go; otherwise barriers guard them
}

func repairEarly(u *unit, f *ir.Func) {
	if !u.graph.looped(f) || !slices.ContainsFunc(f.Params, func(param *ir.Value) bool { return isNoalias(u.m, param) }) {
		return
	}
	r := u.repairFor(u.scopesOf(f))
	if r.drop {
		u.changed(f)
		r.apply(f)
		u.kept[f], r = true, repair{}
	}
	u.repairs[f] = r
}

// repairFor decides, while the facts are still there, what f's parameters need.
func (u *unit) repairFor(s *scopes) (r repair) {
	f := s.a.Func
	if !u.graph.looped(f) || u.Fault == NoRepeatGuard {
		return r
	}
	for i, param := range f.Params {
		if noaliasDecl(u.m, param) != nil {
			r.params = append(r.params, i)
		}
	}
	size, loops, conflict := 0, false, false
	var first *ir.Value
	writes, several := false, false
	for v := range f.Instrs() {
		e := s.a.Effects(v)
		size += cost(v)
		conflict = conflict || e.Opaque
		for _, x := range e.Accesses {
			if x.Addr != nil && alias.Base(x.Addr).Op == ir.OpAlloca {
				continue
			}
			if first == nil {
				first = x.Addr
			}
			writes, several = writes || x.Write, several || x.Addr == nil || alias.Base(x.Addr) != alias.Base(first)
		}
		loops = loops || e.Any() && s.realLoop(v.Block, nil) != nil || e.Opaque && v.Op.IsCall() && !u.m.CallAttrs(v).Has("noreturn")
	}
	if !conflict && !(writes && several) {
		return repair{} // the attributes keep nothing apart
	}
	r.drop = !s.canGuard || !loops && u.goesInline(f, size)
	return r
}

// apply makes a repair. The function may have been put back since it was decided.
func (r repair) apply(f *ir.Func) {
	for _, i := range r.params {
		if r.drop {
			dropNoalias(f, i)
		} else {
			guardParameter(f, f.Params[i])
		}
	}
}

// guardParameter puts a barrier at a function's entry and at each return. With
// one on both sides, neither needs to capture the pointer, which would cost the
// attribute its worth. That needs every way out to be in sight.
func guardParameter(f *ir.Func, param *ir.Value) {
	var exits []*ir.Value
	closed := true
	for v := range f.Instrs() {
		if v.Op == ir.OpRet || v.Op == ir.OpResume {
			exits = append(exits, v)
		}
		// A barrier after a call of the function itself would keep that call from becoming a jump.
		if v.Op == ir.OpCall && (v.Flags == "musttail" || v.CalledFunc() == f || f.Module.MayUnwind(v) && !f.Attributes().Has("nounwind")) {
			closed = false
		}
	}
	g := guard{pointer: param, captures: !closed}
	g.place(builderAt(alias.Point{Block: f.Entry()}))
	for i := 0; closed && i < len(exits); i++ {
		g.place(ir.Before(exits[i]))
	}
}
