package ir

import (
	"slices"
	"strconv"
	"strings"
)

// An Intrinsic is one of the intrinsic functions that passes know.
type Intrinsic uint8

// The known intrinsics. The comments give their operands.
const (
	NotIntrinsic      Intrinsic = iota
	OtherIntrinsic              // any other llvm.* function
	NoAliasDecl                 // storage or null, objId, scope
	NoAlias                     // value, decl or null, p.addr, objId, scope
	ProvenanceNoAlias           // provenance, decl or null, p.addr, p.addr's provenance, objId, scope
	ArgGuard                    // value, provenance
	CopyGuard                   // block, decl or null, layout, scope
	ScopeDecl                   // scope; this is stock LLVM's llvm.experimental.noalias.scope.decl
	LifetimeStart               // size (before LLVM 22), storage
	LifetimeEnd                 // size (before LLVM 22), storage
	MemCpy                      // to, from, size, volatile
	MemMove                     // to, from, size, volatile
	MemSet                      // to, byte, size, volatile
)

type spelling struct {
	name string
	is   Intrinsic
}

// spellings holds each intrinsic's name without its suffixes, a longer one before its prefix.
// An intrinsic's first spelling is the one that is written.
var spellings = []spelling{
	{"llvm.noalias.decl", NoAliasDecl},
	{"llvm.noalias.arg.guard", ArgGuard},
	{"llvm.noalias.copy.guard", CopyGuard},
	{"llvm.noalias", NoAlias},
	{"llvm.provenance.noalias", ProvenanceNoAlias},
	{"llvm.side.noalias", ProvenanceNoAlias},
	{"llvm.experimental.ptr.provenance", ArgGuard},
	{"llvm.experimental.noalias.scope.decl", ScopeDecl},
	{"llvm.lifetime.start", LifetimeStart},
	{"llvm.lifetime.end", LifetimeEnd},
	{"llvm.memcpy.element", OtherIntrinsic},
	{"llvm.memmove.element", OtherIntrinsic},
	{"llvm.memset.element", OtherIntrinsic},
	{"llvm.memcpy", MemCpy},
	{"llvm.memmove", MemMove},
	{"llvm.memset", MemSet},
}

func spellingOf(name string) spelling {
	if !strings.HasPrefix(name, "llvm.") && !strings.HasPrefix(name, `"llvm.`) {
		return spelling{}
	}
	for _, s := range spellings {
		if rest, ok := strings.CutPrefix(strings.Trim(name, `"`), s.name); ok && (rest == "" || rest[0] == '.') {
			return s
		}
	}
	return spelling{is: OtherIntrinsic}
}

func intrinsicNamed(name string) Intrinsic { return spellingOf(name).is }

// String returns the intrinsic's name without suffixes.
func (in Intrinsic) String() string {
	if i := slices.IndexFunc(spellings, func(s spelling) bool { return s.is == in }); i >= 0 && in != OtherIntrinsic {
		return spellings[i].name
	}
	return ""
}

// IsDialect reports whether the intrinsic is one of the five that stock LLVM lacks.
func (in Intrinsic) IsDialect() bool { return in >= NoAliasDecl && in <= CopyGuard }

func (in Intrinsic) isKnown() bool { return in > OtherIntrinsic }

// Intrinsic returns the intrinsic that v calls.
func (v *Value) Intrinsic() Intrinsic {
	if v.Op != OpCall || v.Callee().Op != OpGlobal {
		return NotIntrinsic
	}
	return v.Callee().Global.Intrinsic
}

// IsIntrinsic reports whether v is a call of any llvm.* function.
func (v *Value) IsIntrinsic() bool { return v.Intrinsic() != NotIntrinsic }

// IsLifetime reports whether v is a lifetime marker.
func (v *Value) IsLifetime() bool {
	return v.Intrinsic() == LifetimeStart || v.Intrinsic() == LifetimeEnd
}

// Marked returns the pointer operand of a lifetime marker.
func (v *Value) Marked() *Value { return v.Args[len(v.CallArgs())-1] }

// IsCopy reports whether v is a memcpy or a memmove.
func (v *Value) IsCopy() bool { return v.Intrinsic() == MemCpy || v.Intrinsic() == MemMove }

// IsMemIntrinsic reports whether v is a memcpy, a memmove or a memset.
func (v *Value) IsMemIntrinsic() bool { return v.IsCopy() || v.Intrinsic() == MemSet }

// IsVolatile reports whether v is a volatile access or memory intrinsic.
func (v *Value) IsVolatile() bool {
	if v.IsMemIntrinsic() {
		return v.Args[3].Op != OpInt || v.Args[3].Int != 0
	}
	return v.AddrIndex() >= 0 && v.HasFlag("volatile")
}

// specName returns an intrinsic's name as the specification spells it.
func (m *Module) specName(name string) string {
	if s := spellingOf(name); s.is.IsDialect() {
		return strings.Replace(name, s.name, s.is.String(), 1)
	}
	return name
}

// respell gives the dialect's intrinsics the specification's names.
func (m *Module) respell() error {
	renamed := false
	for _, f := range slices.Clone(m.Funcs) {
		if name := m.specName(f.Name); name != f.Name && !f.Defined() {
			f.Remove()
			m.globals[f.Name], renamed = m.Declare(name, f.Elem, f.Attrs).Global, true
		}
	}
	if !renamed && !strings.Contains(m.src, "noalias_sidechannel") {
		return nil
	}
	for _, f := range m.Funcs {
		if err := f.Load(); err != nil {
			return err
		}
	}
	return nil
}

// DeclareIntrinsic returns an overloaded intrinsic, whose name ends in the given types.
func (m *Module) DeclareIntrinsic(in Intrinsic, sig *Type, overloads ...*Type) *Func {
	name := in.String()
	for _, t := range overloads {
		name += "." + mangle(t)
	}
	attrs := ""
	if in.IsDialect() {
		attrs = "nounwind"
	}
	return m.Declare(plainName(Quote(name)), sig, attrs)
}

// mangle spells a type for an intrinsic's name, as LLVM does. Two structs whose
// names are mere numbers would be spelled alike there, so here the number is kept.
func mangle(t *Type) string {
	switch t.Kind {
	case KindPointer:
		if t.Elem == nil {
			return "p" + strconv.Itoa(t.AddrSpace)
		}
		return "p" + strconv.Itoa(t.AddrSpace) + mangle(t.Elem)
	case KindArray:
		return "a" + strconv.FormatInt(t.Len, 10) + mangle(t.Elem)
	case KindVector:
		if t.Scalable {
			return "nxv" + strconv.FormatInt(t.Len, 10) + mangle(t.Elem)
		}
		return "v" + strconv.FormatInt(t.Len, 10) + mangle(t.Elem)
	case KindStruct:
		if t.Name != "" {
			return "s_" + Unquote(t.Name) + "s"
		}
		return "sl_" + mangleAll(t.Fields) + "s"
	case KindFunc:
		if t.Variadic {
			return "f_" + mangle(t.Elem) + mangleAll(t.Fields) + "varargf"
		}
		return "f_" + mangle(t.Elem) + mangleAll(t.Fields) + "f"
	case KindFloat:
		if t.text == "bfloat" {
			return "bf16"
		}
		return "f" + strconv.Itoa(t.Bits)
	case KindVoid:
		return "isVoid"
	}
	return t.text
}

func mangleAll(types []*Type) (text string) {
	for _, t := range types {
		text += mangle(t)
	}
	return text
}
