package ir

import "slices"

// Attachments that the dialect gives a meaning.
const (
	// MetaNoAlias lists, on an access, the dialect's scopes that are in force
	// there and the stock scopes that it does not alias. On a function it names the unknown scope.
	MetaNoAlias = "noalias"
	// MetaAliasScope lists the stock scopes that an access belongs to.
	MetaAliasScope = "alias.scope"
	// MetaCyclic, on a restrict intrinsic, says that the pointer's target may
	// be, or may hold, the struct that holds the pointer.
	MetaCyclic = "noalias.cyclic"
	// MetaRecord, on a restrict intrinsic, says that the pointer's target is a
	// struct, and so may be a struct member of the pointer's holder.
	MetaRecord = "noalias.record"
	// MetaLayout, on a decl, says where the variable has restrict pointers, as a copy guard's integers do.
	MetaLayout = "noalias.layout"
	// MetaParameter, on a decl, says that it stands for a noalias parameter,
	// whose promise stock LLVM trusts too.
	MetaParameter = "noalias.parameter"
	// MetaIndirect, on an access that was inlined, says that it went through a
	// pointer, though its address may now be plainly a variable's.
	MetaIndirect = "noalias.indirect"
	// MetaVariable, on a restrict intrinsic, is the debug entry of the variable
	// or the member that the pointer is.
	MetaVariable = "noalias.variable"
)

// IsRestrict reports whether v is an llvm.noalias or an llvm.provenance.noalias.
func (v *Value) IsRestrict() bool {
	return v.Intrinsic() == NoAlias || v.Intrinsic() == ProvenanceNoAlias
}

// Decl returns the llvm.noalias.decl of a restrict intrinsic or a copy guard, or nil in the unknown scope.
func (v *Value) Decl() *Value {
	if decl := v.Args[1]; decl.Intrinsic() == NoAliasDecl {
		return decl
	}
	return nil
}

// PAddr returns where a restrict intrinsic's pointer is stored: an address, or a constant once it is in a register.
func (v *Value) PAddr() *Value { return v.Args[2] }

// ScopeIndex returns which operand of v is a scope, or -1.
func (v *Value) ScopeIndex() int {
	if in := v.Intrinsic(); in == ScopeDecl || in.IsDialect() && in != ArgGuard {
		return len(v.CallArgs()) - 1
	}
	return -1
}

// Scope returns the one scope that an intrinsic names.
func (v *Value) Scope() *Node { return v.Args[v.ScopeIndex()].Node.At(0).Node }

// SetScope replaces the scope that an intrinsic names.
func (v *Value) SetScope(scope *Node) { v.SetArg(v.ScopeIndex(), scope.m.Tuple(scope).Operand()) }

// ObjID returns the objId of a decl or a restrict intrinsic.
func (v *Value) ObjID() int64 { return v.Args[v.ScopeIndex()-1].Int }

// Provenance returns the ptr_provenance operand of a load or a store, or nil.
func (v *Value) Provenance() *Value {
	if i := v.AddrIndex() + 1; (v.Op == OpLoad || v.Op == OpStore) && i < len(v.Args) {
		return v.Args[i]
	}
	return nil
}

// SetProvenance gives a load or a store a ptr_provenance operand, or with nil removes it.
func (v *Value) SetProvenance(provenance *Value) {
	args := slices.Clone(v.Args[:v.AddrIndex()+1])
	if provenance != nil {
		args = append(args, provenance)
	}
	v.SetArgs(args...)
}

// IsUnknownProvenance reports whether v is the constant that may be based on anything.
func (v *Value) IsUnknownProvenance() bool { return v.Op == OpConst && v.Text == "unknown_provenance" }

// TakesScopes reports whether v is an instruction that lists the scopes in
// force: an access, a call, or a restrict intrinsic.
func (v *Value) TakesScopes() bool {
	if !v.Op.IsCall() {
		return v.AddrIndex() >= 0
	}
	return v.IsRestrict() || !v.Intrinsic().IsDialect() && v.Intrinsic() != ScopeDecl && !v.IsLifetime()
}

// Scopes returns the scopes in v's !noalias list.
func (v *Value) Scopes() []*Node { return v.Meta.Get(MetaNoAlias).Nodes() }

// Lists reports whether a scope is in v's !noalias list.
func (v *Value) Lists(scope *Node) bool {
	return slices.ContainsFunc(v.Meta.Get(MetaNoAlias).Fields(), func(f Field) bool { return f.Node == scope })
}

// ScopeList returns the tuple of the given scopes, in a fixed order and each once, or nil for none.
func (m *Module) ScopeList(scopes ...*Node) *Node {
	if len(scopes) == 0 {
		return nil
	}
	scopes = slices.SortedFunc(slices.Values(scopes), func(a, b *Node) int { return int(a.id - b.id) })
	return m.Tuple(slices.Compact(scopes)...)
}

// AddScopes adds scopes to v's !noalias list.
func (m *Module) AddScopes(v *Value, scopes ...*Node) {
	if len(scopes) > 0 {
		v.Meta.Set(MetaNoAlias, m.ScopeList(append(v.Scopes(), scopes...)...))
	}
}

// NewDomain adds a domain of scopes.
func (m *Module) NewDomain(name string) *Node { return m.NewDistinct("", Field{}, StringField(name)) }

// NewScope adds a scope.
func (m *Module) NewScope(domain *Node, name string) *Node {
	return m.NewDistinct("", Field{}, Field{Node: domain}, StringField(name))
}

// Domain returns the domain of a scope.
func (n *Node) Domain() *Node { return n.At(1).Node }

// ScopeName returns the description of a scope, or "".
func (n *Node) ScopeName() string { return n.At(2).Str() }

// UnknownScope returns the scope of the restrict pointers whose declarations f cannot see, or nil.
func (f *Func) UnknownScope() *Node { return f.Meta.Get(MetaNoAlias).At(0).Node }

// NeedUnknownScope returns f's unknown scope. If f has none it makes one, in force throughout.
func (f *Func) NeedUnknownScope() *Node {
	if scope := f.UnknownScope(); scope != nil {
		return scope
	}
	m, name := f.Module, Unquote(f.Name)
	scope := m.NewScope(m.NewDomain(name), name+": unknown scope")
	f.Meta.Set(MetaNoAlias, m.Tuple(scope))
	lists := map[*Node]*Node{}
	for v := range f.Instrs() {
		if !v.TakesScopes() {
			continue
		}
		old := v.Meta.Get(MetaNoAlias)
		if lists[old] == nil {
			lists[old] = m.ScopeList(append(old.Nodes(), scope)...)
		}
		v.Meta.Set(MetaNoAlias, lists[old])
	}
	return scope
}

// dialect adds a call of one of the dialect's intrinsics. Its name ends in the
// types of its result and of its operands after the first skip.
func (b Builder) dialect(in Intrinsic, result *Type, skip int, args ...*Value) *Value {
	m := b.Module()
	params, overloads := make([]*Type, len(args)), []*Type{result}
	for i, arg := range args {
		if params[i] = arg.Type; i >= skip && arg.Type != Metadata {
			overloads = append(overloads, arg.Type)
		}
	}
	return b.Call(m.DeclareIntrinsic(in, m.FuncOf(result, false, params...), overloads...), args...)
}

func (b Builder) declOrNull(decl *Value) *Value {
	if decl == nil {
		return b.Module().Zero(b.Module().PointerTo(I8))
	}
	return decl
}

// NoAliasDecl adds the declaration of a variable that is or holds restrict pointers.
func (b Builder) NoAliasDecl(storage *Value, objID int64, scope *Node) *Value {
	m := b.Module()
	return b.dialect(NoAliasDecl, m.PointerTo(I8), 0, storage, m.Int(I64, objID), m.Tuple(scope).Operand())
}

// NoAlias adds an llvm.noalias, which returns value as based on the restrict pointer at addr. The decl may be nil.
func (b Builder) NoAlias(value, decl, addr *Value, objID int64, scope *Node) *Value {
	m := b.Module()
	return b.dialect(NoAlias, value.Type, 1, value, b.declOrNull(decl), addr, m.Int(I64, objID), m.Tuple(scope).Operand())
}

// ProvenanceNoAlias adds the form of llvm.noalias that stands on the provenance path.
func (b Builder) ProvenanceNoAlias(value, decl, addr, addrProvenance, objID *Value, scope *Node) *Value {
	return b.dialect(ProvenanceNoAlias, value.Type, 1, value, b.declOrNull(decl), addr, addrProvenance, objID, b.Module().Tuple(scope).Operand())
}

// ArgGuard adds a guard that joins a pointer with its provenance.
func (b Builder) ArgGuard(value, provenance *Value) *Value {
	return b.dialect(ArgGuard, value.Type, 1, value, provenance)
}

// CopyGuard adds a guard that says where the block being copied has restrict pointers. The decl may be nil.
func (b Builder) CopyGuard(block, decl *Value, layout, scope *Node) *Value {
	return b.dialect(CopyGuard, block.Type, 1, block, b.declOrNull(decl), layout.Operand(), b.Module().Tuple(scope).Operand())
}

// ScopeDecl adds stock LLVM's mark for the place where a scope starts anew.
func (b Builder) ScopeDecl(scope *Node) *Value {
	m := b.Module()
	return b.Call(m.DeclareIntrinsic(ScopeDecl, m.FuncOf(Void, false, Metadata)), m.Tuple(scope).Operand())
}
