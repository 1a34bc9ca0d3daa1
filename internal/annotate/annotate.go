// Package annotate turns the restrict qualifiers in clang's debug types into
// the intrinsics of the full-restrict dialect.
//
// Clang leaves no trace of restrict in IR but on parameters. Its debug info
// keeps every one, and ties each variable to its stack slot. This package
// follows those types through the loads and getelementptrs of unoptimised IR:
//
//	%p = alloca ptr                     %p = alloca ptr
//	#dbg_declare(%p, "p")               %d = llvm.noalias.decl(%p, 0, !p)
//	store %a, %p                =>      store %a, %p, !noalias !p
//	%1 = load ptr, %p                   %1 = load ptr, %p, !noalias !p
//	                                    %2 = llvm.noalias(%1, %d, %p, 0, !p)
//	store i32 1, %1                     store i32 1, %2, !noalias !p
//
// A pointer that it cannot be sure of stays plain, which loses facts and no more.
package annotate

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

// MaxInForce bounds the declared scopes that are in force at one place. Every
// access lists them all, so a variable declared past it stays plain.
const MaxInForce = 128

// Options adjusts [Module].
type Options struct {
	// Entries attaches to each intrinsic the debug entry of its variable or
	// member, as [ir.MetaVariable].
	Entries bool
	// Types, if not nil, supplies the types that the debug info leaves out:
	// see the field of this name in package compile.
	Types func(externs []string) ([]byte, error)
}

// A Variable is a local or a parameter that is or holds restrict pointers.
type Variable struct {
	// Entry is its DILocalVariable, with its name and its place.
	Entry *ir.Node
	// Storage is its alloca or its byval parameter.
	Storage *ir.Value
	// Decl is its llvm.noalias.decl.
	Decl *ir.Value
	// Pointers lists its restrict pointers, up to [MaxPointers].
	Pointers []Pointer

	declare *ir.Value // its debug record
}

// Result lists the variables of each function that was annotated.
type Result map[*ir.Func][]*Variable

// Module annotates every function that declares, reads or copies a restrict
// pointer, and leaves those loaded. Other functions stay as they were.
func Module(m *ir.Module, opts Options) (Result, error) {
	result := Result{}
	if opts.Types == nil && !strings.Contains(m.Source(), "DW_TAG_restrict_type") {
		return result, nil
	}
	ts := newTypes(m, opts)
	for _, f := range slices.Clone(m.Funcs) {
		// A coroutine's variables move to its frame later, and its blocks span several calls.
		if !f.Defined() || f.Subprogram() == nil || f.Attributes().Has("presplitcoroutine", `"coroutine.presplit"`) {
			continue
		}
		wasLoaded := f.Loaded()
		if err := f.Load(); err != nil {
			return nil, err
		}
		a := &annotator{follower: follower{ts, map[*ir.Value]place{}}, f: f, entries: opts.Entries}
		if a.run() {
			result[f] = a.variables
		} else if !wasLoaded {
			f.Revert()
		}
	}
	if ts.dictionary.err != nil {
		return nil, ts.dictionary.err
	}
	return result, m.Err()
}

func newTypes(m *ir.Module, opts Options) *types {
	return &types{m: m, pointerSize: m.Layout.PointerSize(), known: map[*ir.Node]*ctype{}, dictionary: dictionary{m: m, source: opts.Types}}
}

// An annotator works on one function.
type annotator struct {
	follower
	f         *ir.Func
	entries   bool
	labels    []*ir.Value // their debug records
	variables []*Variable
	declared  map[*ir.Value]*Variable // by storage
	domain    *ir.Node
	unknown   *ir.Node
}

// A use is a load of a restrict pointer, or a copy of an object that holds some.
type use struct {
	instr *ir.Value
	what  place
}

// address returns the address that the use reads.
func (u use) address() *ir.Value {
	if u.instr.Op == ir.OpLoad {
		return u.instr.Addr()
	}
	return u.instr.Args[1].StripCasts()
}

func (a *annotator) run() (changed bool) {
	if !a.findVariables() {
		return false
	}
	var uses []use
	for v := range a.f.Instrs() {
		if v.Op == ir.OpLoad {
			if p, ok := a.restrictAt(v); ok {
				uses = append(uses, use{v, p})
			}
		} else if v.IsCopy() {
			if t := a.copied(v); t != nil {
				uses = append(uses, use{v, place{typ: t}})
			}
		}
	}
	if len(uses) == 0 && len(a.variables) == 0 {
		return false
	}
	e := &extents{cfg: ir.NewCFG(a.f), inForce: map[*ir.Value]*scopeList{}}
	a.declare(e, uses)
	for _, u := range uses {
		if added := a.annotate(u); added != nil {
			e.inForce[added], changed = e.inForce[u.instr], true
		}
	}
	e.write(a.f, a.unknown)
	return changed || len(a.variables) > 0
}

// findVariables gives each variable's storage its place, and lists those that
// hold restrict pointers. It reports false if the function is in the dialect already.
func (a *annotator) findVariables() bool {
	records := map[*ir.Value]int{}
	var declares []*ir.Value
	for v := range a.f.Instrs() {
		if v.Intrinsic().IsDialect() {
			return false
		}
		if v.Op == ir.OpDebug && v.Text == "label" {
			a.labels = append(a.labels, v)
		}
		if v.Op == ir.OpDebug && v.Text == "declare" {
			records[v.Args[0]]++
			declares = append(declares, v)
		}
	}
	for _, v := range declares {
		storage, entry := v.Args[0], v.Args[1].Node
		// Structured bindings and anonymous unions describe one slot several times.
		if records[storage] > 1 || len(v.Args[2].Node.Fields()) > 0 || v.Loc().Ref("inlinedAt") != nil || storage.IsConst() {
			continue
		}
		t := a.of(entry.Ref("type"))
		if storage.Op == ir.OpAlloca && len(storage.Args) == 0 && a.m.Layout.Size(storage.Elem) != t.size {
			continue
		}
		a.places[storage] = place{typ: t, entry: entry, sure: true}
		// Any other parameter that is an address is the caller's object.
		own := storage.Op == ir.OpAlloca || storage.Op == ir.OpParam && a.m.Attrs(storage.Text).Has("byval")
		if own && a.holdsRestrict(t) && !t.isClosure() {
			a.variables = append(a.variables, &Variable{Entry: entry, Storage: storage, declare: v, Pointers: a.pointers(nil, t, Pointer{})})
		}
	}
	return true
}

// declare adds a decl for each variable, and drops the variables that cannot have one.
func (a *annotator) declare(e *extents, uses []use) {
	a.declared = map[*ir.Value]*Variable{}
	for _, v := range a.variables {
		a.declared[v.Storage] = v
	}
	for _, u := range uses { // a jump may pass a declaration by
		storage := base(u.address())
		if v := a.declared[storage]; v != nil && !v.isParam() && !e.cfg.Precedes(v.declare, u.instr) {
			delete(a.declared, storage)
		}
	}
	body := a.f.Entry().First()
	for body.Op == ir.OpAlloca {
		body = body.Next()
	}
	a.variables = slices.DeleteFunc(a.variables, func(v *Variable) bool {
		at := ir.Before(v.declare)
		if v.isParam() { // its value is stored before its debug record
			at.Block, at.Before = body.Block, body
		}
		late := v.Storage.Block != nil && !e.cfg.Precedes(v.Storage, at.Before)
		if a.declared[v.Storage] == nil || late || v.redeclared(e.cfg, a.labels) || e.inForce[at.Before].len() >= MaxInForce || !e.cfg.Reachable(at.Block) {
			delete(a.declared, v.Storage)
			return true
		}
		scope := a.newScope(v.Entry.Get("name").Str())
		v.Decl = at.NoAliasDecl(v.Storage, 0, scope)
		if t := a.places[v.Storage].typ; t.innermost().kind == record {
			v.Decl.Meta.Set(ir.MetaLayout, a.offsets(t))
		}
		a.describe(v.Decl, v.Entry)
		e.add(v, scope)
		return false
	})
}

func (v *Variable) isParam() bool { return v.Entry.Get("arg").Int() > 0 }

func (a *annotator) newScope(name string) *ir.Node {
	function := ir.Unquote(a.f.Name)
	if a.domain == nil {
		a.domain = a.m.NewDomain(function)
	}
	return a.m.NewScope(a.domain, function+": "+name)
}

// annotate adds the intrinsic for a use, and returns it, or nil if the pointer stays plain.
func (a *annotator) annotate(u use) *ir.Value {
	addr := u.address()
	var decl *ir.Value
	var scope *ir.Node
	switch v := a.declared[base(addr)]; {
	case v != nil:
		decl, scope = v.Decl, v.Decl.Scope()
	case base(addr).Op == ir.OpAlloca: // a temporary promises nothing
		return nil
	default:
		if a.unknown == nil {
			a.unknown = a.newScope("unknown scope")
			a.f.Meta.Set(ir.MetaNoAlias, a.m.Tuple(a.unknown))
		}
		scope = a.unknown
	}
	if u.instr.Op != ir.OpLoad {
		at := ir.Before(u.instr)
		guard := at.CopyGuard(addr, decl, a.layout(u.what.typ, addr), scope)
		u.instr.SetArg(1, at.Cast(guard, u.instr.Args[1].Type))
		return guard
	}
	based := ir.After(u.instr).NoAlias(a.m.Undef(u.instr.Type), decl, addr, 0, scope)
	u.instr.ReplaceUses(based)
	based.SetArg(0, u.instr)
	based.Meta.Set("tbaa", u.instr.Meta.Get("tbaa"))
	if target := a.target(u.what.typ); a.mayBeHolder(target) {
		based.Meta.Set(ir.MetaCyclic, a.m.Tuple())
	} else if target.innermost().kind == record {
		based.Meta.Set(ir.MetaRecord, a.m.Tuple())
	}
	a.describe(based, u.what.entry)
	return based
}

// describe ties an intrinsic to a debug entry, unless that comes from the dictionary.
func (a *annotator) describe(v *ir.Value, entry *ir.Node) {
	if a.entries && entry != nil && entry.Module() == a.m {
		v.Meta.Set(ir.MetaVariable, entry)
	}
}
