package sanitize

import (
	"cmp"
	"slices"

	"fullrestrict/internal/annotate"
	"fullrestrict/ir"
)

// A mark is an instruction that stands for an event in the life of a restrict
// pointer. Marks outlast the promotion of stack slots, which the dialect's
// block ends do not. One that yields a pointer is a freeze; any other is a call.
type mark struct {
	kind     markKind
	variable *variable

	// For a read: the member or the global.
	place
	name        string
	placeIsRead bool // its declaration is not known
	cyclic      bool // the pointer may point to its own holder
	record      bool // it points to a struct, which may be a member of its holder
}

type markKind uint8

const (
	declares markKind = iota // its operand is the variable's storage, if that is memory
	ends
	assigns // a variable in a register gets its operand
	reads   // its operand is the load of an undeclared restrict pointer
)

// A variable is a local or a parameter that is or holds restrict pointers.
type variable struct {
	place
	name        string
	pointers    []annotate.Pointer
	param       bool
	assignments int
	handle      *ir.Value // the slot of the library's handle, which is 0 outside the block
}

func (fn *function) mark(b ir.Builder, m mark, operands ...*ir.Value) {
	fn.marks[b.Call(fn.marker, operands...)] = &m
}

func (fn *function) markValue(b ir.Builder, pointer *ir.Value, m mark) *ir.Value {
	v := b.New(ir.OpFreeze, pointer.Type, pointer)
	fn.marks[v] = &m
	return v
}

// markDialect adds the marks for a function's variables and its undeclared pointers.
func (fn *function) markDialect(variables []*annotate.Variable) {
	for _, v := range variables {
		fn.markVariable(v)
	}
	for v := range fn.Instrs() {
		if v.Intrinsic() == ir.NoAlias && v.Decl() == nil && v.Args[0].Op == ir.OpLoad && v.Args[0].Addr().Type.AddrSpace == 0 {
			entry := v.Meta.Get(ir.MetaVariable)
			m := mark{kind: reads, place: fn.placeOf(fn.Func, v), name: "(unnamed)", placeIsRead: entry == nil}
			m.cyclic, m.record = v.Meta.Get(ir.MetaCyclic) != nil, v.Meta.Get(ir.MetaRecord) != nil
			if entry != nil {
				m.place, m.name = fn.placeAt(fn.Func, entry, 0), cmp.Or(entry.Get("name").Str(), m.name)
			} else if holder := fn.root(v.Args[0].Addr()); holder.Op == ir.OpGlobal {
				m.name = fn.demangled(ir.Unquote(holder.Global.Name))
			}
			v.SetArg(0, fn.markValue(ir.Before(v), v.Args[0], m))
		}
	}
}

func (fn *function) markVariable(from *annotate.Variable) {
	v := &variable{
		place: fn.placeOf(fn.Func, from.Decl), name: cmp.Or(from.Entry.Get("name").Str(), "an unnamed parameter"),
		param: from.Entry.Get("arg").Int() > 0,
	}
	stores, loaded, inRegister := directUses(from.Storage)
	switch {
	case !inRegister:
		v.pointers = from.Pointers
		fn.mark(ir.Before(from.Decl), mark{kind: declares, variable: v}, from.Storage)
	case !loaded:
		return
	default:
		fn.mark(ir.Before(from.Decl), mark{kind: declares, variable: v})
		for _, store := range stores {
			if !advances(store) {
				store.SetArg(0, fn.markValue(ir.Before(store), store.Args[0], mark{kind: assigns, variable: v}))
			}
		}
	}
	if from.Entry.Ref("scope").Kind() != "DISubprogram" {
		fn.markEnds(from, v)
	}
}

// directUses reports whether storage is one pointer that is only loaded and stored, and returns the stores.
func directUses(storage *ir.Value) (stores []*ir.Value, loaded, ok bool) {
	if storage.Op != ir.OpAlloca || !storage.Elem.IsPointer() || len(storage.Args) > 0 {
		return nil, false, false
	}
	for _, u := range storage.Uses() {
		switch v := u.User; {
		case v.IsDebug() || v.IsLifetime() || v.Intrinsic() == ir.NoAliasDecl || v.Intrinsic() == ir.NoAlias:
		case v.Op == ir.OpBitcast && !slices.ContainsFunc(v.Uses(), func(u ir.Use) bool { return !u.User.IsLifetime() }):
		case !v.IsSimple() || v.AddrIndex() != int(u.Index) || v.AccessType() != storage.Elem:
			return nil, false, false
		case v.Op == ir.OpStore:
			stores = append(stores, v)
		default:
			loaded = true
		}
	}
	return stores, loaded, true
}

// advances reports whether a store gives a pointer a value made from its own, as p++ does.
func advances(store *ir.Value) bool {
	v := store.Args[0]
	for v.Op == ir.OpGEP || v.Op == ir.OpBitcast || v.Intrinsic() == ir.NoAlias {
		v = v.Args[0]
	}
	return v.Op == ir.OpLoad && v.Addr() == store.Addr()
}

// markEnds marks, on each path from a declaration, the first place that is outside its block.
func (fn *function) markEnds(from *annotate.Variable, v *variable) {
	scope, seen := from.Decl.Scope(), map[*ir.Block]bool{}
	for work := []*ir.Value{from.Decl.Next()}; len(work) > 0; {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		for ; at != nil && at != from.Decl; at = at.Next() {
			if at.Intrinsic() == ir.NoAliasDecl && !within(at.Meta.Get(ir.MetaVariable), from.Entry.Ref("scope")) {
				if m := fn.marks[at.Prev()]; m != nil && m.kind == declares {
					at = at.Prev()
				}
				fn.mark(ir.Before(at), mark{kind: ends, variable: v})
				break
			}
			if at.Intrinsic() == ir.LifetimeEnd && at.Marked().StripCasts() == from.Storage ||
				at.TakesScopes() && fn.marks[at] == nil && !at.Lists(scope) {
				fn.mark(ir.Before(at), mark{kind: ends, variable: v})
				break
			}
			for _, succ := range at.Targets {
				if at.Op != ir.OpPhi && !seen[succ] {
					seen[succ], work = true, append(work, succ.First())
				}
			}
		}
	}
}

// within reports whether a debug entry lies in a lexical block.
func within(entry, block *ir.Node) bool {
	for block.Kind() == "DILexicalBlockFile" {
		block = block.Ref("scope")
	}
	for entry != nil && entry != block && entry.Kind() != "DISubprogram" {
		entry = entry.Ref("scope")
	}
	return entry == block
}

// removeDialect takes out the dialect's intrinsics and its lists of scopes.
func (fn *function) removeDialect() {
	fn.Meta.Set(ir.MetaNoAlias, nil)
	for v := range fn.Instrs() {
		v.Meta.Set(ir.MetaNoAlias, nil)
		if v.Intrinsic() == ir.NoAliasDecl {
			v.Remove()
		} else if v.Intrinsic().IsDialect() {
			v.Replace(v.Args[0])
		}
	}
}

// lowerMark turns a mark into calls of the library.
func (fn *function) lowerMark(at *ir.Value, m *mark) {
	v, b := m.variable, ir.Before(at)
	switch m.kind {
	case assigns:
		fn.origin(at) // the promise begins here, even if nothing uses the pointer on some path
	case ends:
		fn.endVariable(b, v.handle)
	case declares:
		if fn.cfg.InCycle(at.Block) {
			fn.endVariable(b, v.handle)
		}
		if len(at.CallArgs()) == 0 {
			b.Store(fn.call(b, rtDeclare, fn.site(site{place: v.place, name: v.name})), v.handle, 8)
		} else {
			fn.declareInMemory(b, v, at.Args[0])
		}
	}
}

// declareInMemory declares a variable's pointers, an evenly spaced run of them at a time.
func (fn *function) declareInMemory(b ir.Builder, v *variable, storage *ir.Value) {
	var members []*ir.Node
	offsets := map[*ir.Node][]int64{}
	for _, p := range v.pointers {
		if offsets[p.Member] == nil {
			members = append(members, p.Member)
		}
		offsets[p.Member] = append(offsets[p.Member], p.Offset)
	}
	first := true
	for _, member := range members {
		name := v.name
		if member != nil {
			name += "." + member.Get("name").Str()
		}
		for rest := offsets[member]; len(rest) > 0; {
			n, stride := 1, rest[min(1, len(rest)-1)]-rest[0]
			for n < len(rest) && rest[n]-rest[n-1] == stride {
				n++
			}
			handle := fn.call(b, rtDeclareAt, fn.site(site{place: v.place, name: name}),
				fn.leafAddress(b, storage, leaf{offset: rest[0]}), fn.int(int64(n)), fn.int(stride), fn.bool(v.param))
			if first {
				b.Store(handle, v.handle, 8)
			}
			rest, first = rest[n:], false
		}
	}
}
