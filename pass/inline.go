package pass

// This file inlines one call. Which calls, inline_policy.go decides.
//
// What the dialect is owed:
//
//   - Every scope of the callee is fresh for each call, and the scopes in force
//     at the call are in force in all that is inlined.
//   - A noalias parameter becomes a decl, unless annotate gave it one.
//   - The callee's unknown scope lasts one call. It becomes a scope of its own
//     that starts at an llvm.experimental.noalias.scope.decl.
//   - A pointer that the callee reads and returns joins the caller's unknown
//     scope. That is how operator[] passes a member's promise on.
//
// Debug locations get the call as their inlinedAt, so that a debugger shows the frame.

import (
	"slices"
	"strconv"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// An inlining is the replacement of one call with its callee's body.
type inlining struct {
	*cloner
	m      *ir.Module
	call   *ir.Value
	callee *ir.Func
	// added holds the scopes that all of the body is in, beyond those of the call.
	added []*ir.Node
	// slots holds the new stack slots that live as long as the call, and have no markers of their own.
	slots     []*ir.Value
	locations map[*ir.Node]*ir.Node
}

func inlineCall(call *ir.Value) {
	f, callee := call.Block.Func, call.CalledFunc()
	in := &inlining{
		cloner: newCloner(f, func(*ir.Node) bool { return true }), m: f.Module,
		call: call, callee: callee, locations: map[*ir.Node]*ir.Node{},
	}
	returned, private := classifyUnknown(callee)
	if len(returned) > 0 {
		f.NeedUnknownScope()
	}
	in.bindArguments()
	body := in.clone(callee.Blocks)
	if private {
		ir.Before(call).ScopeDecl(in.scope(callee.UnknownScope()))
	}
	for old := range callee.Instrs() {
		in.adapt(in.values[old], old, private)
	}
	for _, r := range returned {
		in.join(r)
	}
	if callee.Personality != nil {
		f.Personality = callee.Personality
	}
	widenVectors(f, callee)
	in.connect(body)
}

// bindArguments decides what stands for each parameter.
func (in *inlining) bindArguments() {
	at := ir.Before(in.call)
	for i, param := range in.callee.Params {
		arg, attrs := in.call.Args[i], in.m.ArgAttrs(in.call, i)
		switch {
		case attrs.Has("byval"):
			arg = in.copyArgument(arg, attrs)
		case attrs.Has("noalias") && param.Type.IsPointer() && parameterDecl(param) == nil && !param.Unused():
			name := ir.Unquote(in.callee.Name)
			scope := in.m.NewScope(in.m.NewDomain(name), name+": argument "+strconv.Itoa(i))
			null := in.m.Zero(in.m.PointerTo(param.Type))
			decl := at.NoAliasDecl(null, 0, scope)
			decl.Meta.Set(ir.MetaParameter, in.m.Tuple())
			arg, in.added = at.NoAlias(arg, decl, null, 0, scope), append(in.added, scope)
			in.m.AddScopes(arg, append(in.call.Scopes(), scope)...)
		}
		in.values[param] = arg
	}
}

// copyArgument makes the callee's own copy of a byval argument.
func (in *inlining) copyArgument(arg *ir.Value, attrs ir.Attrs) *ir.Value {
	m, at := in.m, ir.Before(in.call)
	t := m.AttrType(attrs, "byval")
	align, _ := strconv.ParseInt(attrs.Get("align"), 10, 64)
	slot := ir.Before(in.f.Entry().First()).Alloca(t, max(align, m.Layout.Align(t)))
	in.slots = append(in.slots, slot)
	in.mark(at, ir.LifetimeStart, slot)
	to, from := at.PointerCast(slot, ir.I8), at.PointerCast(arg, ir.I8)
	memcpy := m.DeclareIntrinsic(ir.MemCpy, m.FuncOf(ir.Void, false, to.Type, from.Type, ir.I64, ir.I1), to.Type, from.Type, ir.I64)
	v := at.Call(memcpy, to, from, m.Int(ir.I64, m.Layout.Size(t)), m.Int(ir.I1, 0))
	v.Call.ArgAttrs[0], v.Call.ArgAttrs[1] = "align "+strconv.FormatInt(slot.Align, 10), "align "+strconv.FormatInt(max(align, 1), 10)
	inherit(v, in.call, 0, 0)
	return at.Cast(slot, arg.Type)
}

// mark adds a lifetime marker, spelled as the module spells them. A module that has none gets none.
func (in *inlining) mark(at ir.Builder, kind ir.Intrinsic, slot *ir.Value) {
	find := func(kind ir.Intrinsic) int {
		return slices.IndexFunc(in.m.Funcs, func(f *ir.Func) bool { return f.Intrinsic == kind })
	}
	if find(ir.LifetimeStart) < 0 || find(ir.LifetimeEnd) < 0 || slot.Type.AddrSpace != 0 {
		return
	}
	marker := in.m.Funcs[find(kind)]
	params := marker.Elem.Fields
	args := []*ir.Value{at.Cast(slot, params[len(params)-1])}
	if len(params) == 2 {
		args = []*ir.Value{in.m.Int(params[0], -1), args[0]}
	}
	at.Call(marker, args...)
}

// adapt makes a copied instruction right for its new place.
func (in *inlining) adapt(v, old *ir.Value, private bool) {
	in.relocate(v)
	if v.Op == ir.OpAlloca {
		v.MoveBefore(in.f.Entry().First())
		if !hasMarkers(old) && len(v.Args) == 0 {
			in.slots = append(in.slots, v)
			in.mark(ir.Before(in.call), ir.LifetimeStart, v)
		}
	}
	if v.Op == ir.OpCall && v.Flags == "tail" { // it may now be given the caller's stack
		v.Flags = ""
	}
	if !v.TakesScopes() {
		return
	}
	scopes := slices.Concat(v.Scopes(), in.call.Scopes(), in.added)
	if unknown := in.callee.UnknownScope(); unknown != nil && !private {
		scopes = slices.DeleteFunc(scopes, func(s *ir.Node) bool { return s == in.scope(unknown) })
	}
	v.Meta.Set(ir.MetaNoAlias, in.m.ScopeList(scopes...))
	if v.IsRestrict() {
		return
	}
	if stock := in.call.Meta.Get(ir.MetaAliasScope); stock != nil {
		v.Meta.Set(ir.MetaAliasScope, in.m.ScopeList(append(v.Meta.Get(ir.MetaAliasScope).Nodes(), stock.Nodes()...)...))
	}
	if group := in.call.Meta.Get(metaAccessGroup); group != nil && v.Meta.Get(metaAccessGroup) == nil {
		v.Meta.Set(metaAccessGroup, group)
	}
	named := old.Addr() != nil && (alias.Base(old.Addr()).Op == ir.OpGlobal || alias.Base(old.Addr()).Op == ir.OpAlloca)
	if private && !named {
		v.Meta.Set(ir.MetaIndirect, in.m.Tuple())
	}
}

func hasMarkers(slot *ir.Value) bool {
	return slices.ContainsFunc(slot.Uses(), func(u ir.Use) bool {
		return u.User.IsLifetime() || u.User.Op == ir.OpBitcast && hasMarkers(u.User)
	})
}

// relocate gives a copied instruction its place in the inlined frame.
func (in *inlining) relocate(v *ir.Value) {
	if in.callee.Subprogram() == nil && v.Op != ir.OpAlloca && v.Op != ir.OpPhi {
		v.Meta.Set("dbg", in.call.Loc())
	} else if v.Loc() != nil {
		v.Meta.Set("dbg", in.location(v.Loc()))
	}
	if loop := v.Meta.Get("llvm.loop"); loop != nil {
		v.Meta.Set("llvm.loop", in.distinct(loop))
	}
	if id := v.Meta.Get("DIAssignID"); id != nil {
		v.Meta.Set("DIAssignID", in.distinct(id))
	}
	if v.Op == ir.OpDebug && len(v.Args) > 3 && v.Args[3].Node.Kind() == "DIAssignID" {
		v.SetArg(3, in.distinct(v.Args[3].Node).Operand())
	}
}

// distinct copies a node that identifies a loop or an assignment.
func (in *inlining) distinct(old *ir.Node) *ir.Node {
	if in.locations[old] == nil {
		fields := slices.Clone(old.Fields())
		for i, field := range fields {
			if field.Node == old {
				fields[i] = ir.Field{}
			} else if field.Node.Kind() == "DILocation" {
				fields[i].Node = in.location(field.Node)
			}
		}
		in.locations[old] = in.m.NewDistinct(old.Kind(), fields...)
	}
	return in.locations[old]
}

// location returns a location of the callee with the call at the end of its chain of frames.
func (in *inlining) location(old *ir.Node) *ir.Node {
	if loc := in.locations[old]; loc != nil {
		return loc
	}
	var loc *ir.Node
	switch {
	case old == nil: // two calls in one place are still two frames
		loc = in.m.NewDistinct("DILocation", slices.DeleteFunc(slices.Clone(in.call.Loc().Fields()), func(f ir.Field) bool {
			return f.Name == "atomGroup" || f.Name == "atomRank"
		})...)
	case old.Distinct():
		loc = in.m.NewDistinct("DILocation", old.With("inlinedAt", in.location(old.Ref("inlinedAt")))...)
	default:
		loc = in.m.NewNode("DILocation", old.With("inlinedAt", in.location(old.Ref("inlinedAt")))...)
	}
	in.locations[old] = loc
	return loc
}

// A returnedPointer is a restrict pointer that a function reads in its unknown scope and returns.
type returnedPointer struct {
	intrinsic *ir.Value
	// ret is nil if the function does nothing else with the pointer. Otherwise it returns an offset from it.
	ret *ir.Value
}

// classifyUnknown lists the pointers that f returns from its unknown scope, and
// reports whether it uses any pointer of that scope itself.
func classifyUnknown(f *ir.Func) (returned []returnedPointer, private bool) {
	unknown := f.UnknownScope()
	if unknown == nil {
		return nil, false
	}
	for v := range f.Instrs() {
		if v.ScopeIndex() < 0 || v.Scope() != unknown {
			continue
		}
		var rets []*ir.Value
		used, seen := !v.IsRestrict(), map[*ir.Value]bool{}
		for work := []*ir.Value{v}; len(work) > 0 && !used; work = work[1:] {
			for _, u := range work[0].Uses() {
				switch user := u.User; {
				case seen[user]:
				case user.Op == ir.OpRet:
					rets = append(rets, user)
				case user.Op == ir.OpGEP, user.Op == ir.OpBitcast, user.Op == ir.OpInsertValue, user.Op == ir.OpSelect,
					u.Index == 0 && user.IsRestrict(), user.Intrinsic() == ir.ArgGuard:
					seen[user], work = true, append(work, user)
				default:
					used = used || !user.IsDebug() && user.Op != ir.OpICmp
				}
			}
		}
		if !used && rets != nil {
			returned = append(returned, returnedPointer{v, nil})
		} else if private = true; v.Intrinsic() == ir.NoAlias {
			returned = append(returned, returnsOf(v)...)
		}
	}
	return returned, private
}

// returnsOf lists the returns of an offset from a restrict pointer.
func returnsOf(intrinsic *ir.Value) (returned []returnedPointer) {
	for work := []*ir.Value{intrinsic}; len(work) > 0; work = work[1:] {
		for _, u := range work[0].Uses() {
			if u.User.Op == ir.OpRet {
				returned = append(returned, returnedPointer{intrinsic, u.User})
			} else if u.User.Op == ir.OpGEP || u.User.Op == ir.OpBitcast {
				work = append(work, u.User)
			}
		}
	}
	return returned
}

// join puts a returned pointer in the caller's unknown scope.
func (in *inlining) join(r returnedPointer) {
	v := in.values[r.intrinsic]
	if r.ret == nil {
		v.SetScope(in.f.UnknownScope())
		return
	}
	ret := in.values[r.ret]
	joined := ir.Before(ret).NoAlias(ret.Args[0], nil, v.PAddr(), v.ObjID(), in.f.UnknownScope())
	joined.Meta = slices.Clone(v.Meta)
	ret.SetArg(0, joined)
}

// connect puts the copied blocks in the place of the call.
func (in *inlining) connect(body []*ir.Block) {
	call := in.call
	if call.Op == ir.OpInvoke {
		body = in.catchExceptions(body)
		in.resumeInCaller(body)
		next := in.f.NewBlock("")
		ir.Builder{Block: next, Loc: call.Loc()}.Br(call.Targets[0])
		call.Targets[0].RenamePred(call.Block, next)
		call.Targets[1].RemoveEdge(call.Block)
		in.enter(body, next)
		return
	}
	if ret := body[0].Last(); len(body) > 1 || ret.Op != ir.OpRet {
		in.enter(body, call.Next().SplitBefore())
		return
	}
	for v := range body[0].Instrs() { // one block needs no edges
		if v.Op != ir.OpRet {
			v.MoveBefore(call)
			continue
		}
		if len(v.Args) > 0 {
			call.ReplaceUses(v.Args[0])
		}
		v.Remove()
	}
	in.f.Blocks = in.f.Blocks[:len(in.f.Blocks)-1]
	in.endSlots(ir.Before(call))
	call.Remove()
}

// enter replaces the call, which ends its block, with a branch to the body, and each return with one to next.
func (in *inlining) enter(body []*ir.Block, next *ir.Block) {
	call := in.call
	in.endSlots(ir.Builder{Block: next, Before: next.First(), Loc: call.Loc()})
	var result *ir.Value
	if call.Type != ir.Void {
		result = next.NewPhi(call.Type)
		call.ReplaceUses(result)
	}
	for _, b := range body {
		if ret := b.Last(); ret.Op == ir.OpRet {
			if result != nil {
				result.AddIncoming(ret.Args[0], b)
			}
			ir.Before(ret).Br(next)
			ret.Remove()
		}
	}
	ir.Before(call).Br(body[0])
	call.Remove()
}

func (in *inlining) endSlots(at ir.Builder) {
	for _, slot := range in.slots {
		in.mark(at, ir.LifetimeEnd, slot)
	}
}
