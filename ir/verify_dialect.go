package ir

import (
	"strconv"
	"strings"
)

// signatures gives the result and the operands of each known intrinsic, one letter a type:
// p for a pointer, i for an integer, m for metadata and v for void.
var signatures = [...]string{
	NoAliasDecl: "p pim", NoAlias: "p pppim", ProvenanceNoAlias: "p ppppim", ArgGuard: "p pp", CopyGuard: "p ppmm", ScopeDecl: "v m",
	LifetimeStart: "v ip", LifetimeEnd: "v ip", MemCpy: "v ppii", MemMove: "v ppii", MemSet: "v piii",
}

var letterNames = map[byte]string{'p': "a pointer", 'i': "an integer", 'm': "metadata", 'v': "void"}

func hasLetter(t *Type, letter byte) bool {
	return letter == 'p' && t.IsPointer() || letter == 'i' && t.Kind == KindInt || letter == 'm' && t == Metadata || letter == 'v' && t == Void
}

// dialect checks an instruction's scope lists and, if it calls a known intrinsic, that call by itself.
func (c *verifier) dialect(v *Value) {
	for _, a := range v.Meta {
		if (a.Kind == MetaNoAlias || a.Kind == MetaAliasScope) && !a.Node.isScopeList() {
			c.fail(v, "!"+a.Kind+" must be a list of scopes, each with its domain")
		}
	}
	if !v.Op.IsCall() || v.Callee().Op != OpGlobal || !v.Callee().Global.Intrinsic.isKnown() {
		return
	}
	in := v.Callee().Global.Intrinsic
	c.signature(v, in)
	if in.IsDialect() && in != NoAliasDecl {
		c.check(v.Type == v.Args[0].Type, v, "the result must have the type of the first operand")
	}
	if i := v.ScopeIndex(); i >= 0 {
		list := v.Args[i].Node
		c.check(len(list.Fields()) == 1, v, "the scope list must hold exactly one scope")
		c.check(list.isScopeList(), v, "the scope list must hold a scope with its domain")
		c.related = append(c.related, v)
	}
	switch in {
	case ProvenanceNoAlias:
		c.provenance = append(c.provenance, v)
		fallthrough
	case NoAliasDecl, NoAlias:
		id := v.Args[v.ScopeIndex()-1]
		c.check(id.Op == OpInt && (id.Type == I32 || id.Type == I64), v, "the objId must be a constant i32 or i64")
	case CopyGuard:
		c.check(isCopyLayout(v.Args[2].Node), v, "the layout must be a list of index paths, or a size and triples of offset, pointer size or layout, and count")
	}
}

func (c *verifier) signature(v *Value, in Intrinsic) {
	f := v.CalledFunc()
	if v.Op != OpCall || f == nil || f.Elem.Variadic {
		c.fail(v, in.String()+" must be a plain call of a function")
	}
	result, want, params := signatures[in][0], signatures[in][2:], f.Elem.Fields
	if v.IsLifetime() && len(params) == 1 { // LLVM 22 has no size
		want = want[1:]
	}
	if len(params) != len(want) {
		c.fail(v, in.String()+" takes "+strconv.Itoa(len(want))+" operands, not "+strconv.Itoa(len(params)))
	}
	if !hasLetter(v.Type, result) {
		c.fail(v, in.String()+" must return "+letterNames[result])
	}
	for i, arg := range v.CallArgs() {
		if !hasLetter(params[i], want[i]) || !hasLetter(arg.Type, want[i]) {
			c.fail(v, "operand "+strconv.Itoa(i+1)+" of "+in.String()+" must be "+letterNames[want[i]])
		}
	}
}

// declarations checks each intrinsic against its decl, once all are known to be whole.
func (c *verifier) declarations() {
	for _, v := range c.related {
		if in := v.Intrinsic(); in == NoAliasDecl || in == ScopeDecl {
			c.check(in == ScopeDecl || v.Scope() != c.f.UnknownScope(), v, "the function's unknown scope cannot have a decl")
			continue
		}
		decl := v.Decl()
		if decl == nil {
			switch v.Args[1].Op {
			case OpNull, OpUndef, OpPoison, OpPhi, OpSelect: // LLVM's passes merge and drop decls
				continue
			}
			c.fail(v, "operand 2 must be an llvm.noalias.decl or null")
		}
		c.check(v.Scope() == decl.Scope(), v, "the scope differs from the decl's")
		if v.IsRestrict() && v.ObjID() != decl.ObjID() {
			c.fail(v, "the objId "+strconv.FormatInt(v.ObjID(), 10)+" differs from the decl's, "+strconv.FormatInt(decl.ObjID(), 10))
		}
	}
}

// provenancePath follows each provenance forward, and checks that none is ever computed with.
func (c *verifier) provenancePath() {
	if len(c.provenance) == 0 {
		return
	}
	seen := make([]bool, c.f.numValues)
	for i := 0; i < len(c.provenance); i++ {
		v := c.provenance[i]
		if seen[v.ID] {
			continue
		}
		seen[v.ID] = true
		for _, use := range v.uses {
			if use.User.Block != nil && c.onlyAsProvenance(use.User, int(use.Index)) {
				c.provenance = append(c.provenance, use.User)
			}
		}
	}
}

// onlyAsProvenance checks that a provenance may be operand i of v, and reports whether v is then one too.
func (c *verifier) onlyAsProvenance(v *Value, i int) (passesOn bool) {
	switch in := v.Intrinsic(); {
	case v.Op == OpPhi, v.Op == OpSelect, v.Op == OpBitcast, v.Op == OpAddrSpaceCast, v.Op == OpGEP, v.Op == OpFreeze:
		return true
	case v.IsDebug(), in == ArgGuard && i == 1, in == ProvenanceNoAlias && (i == 0 || i == 3):
	case (v.Op == OpLoad || v.Op == OpStore) && i > v.AddrIndex():
	default:
		c.fail(v, "operand "+strconv.Itoa(i+1)+" is a provenance, which cannot stand on the computation path: join it to a pointer with llvm.noalias.arg.guard")
	}
	return false
}

// isScopeList reports whether n is a tuple of scopes: tuples of an identity and a domain.
func (n *Node) isScopeList() bool {
	if n.scopeList {
		return true
	}
	for _, field := range n.Fields() {
		if scope := field.Node; scope == nil || scope.kind != "" || scope.Domain() == nil || scope.Domain().kind != "" {
			return false
		}
	}
	n.scopeList = n.kind == ""
	return n.scopeList
}

// isInt reports whether an element of a tuple is an integer that is no less than least.
func (f Field) isInt(least int64) bool {
	words := strings.Fields(f.Text)
	if len(words) != 2 || !isIntType(words[0]) {
		return false
	}
	n, err := strconv.ParseInt(words[1], 10, 64)
	return err == nil && n >= least
}

// isCopyLayout reports whether n is a copy guard's layout, in either form.
func isCopyLayout(n *Node) bool {
	if n == nil || n.kind != "" {
		return false
	}
	if n.At(0).Text != "" {
		return isOffsetLayout(n, map[*Node]bool{}, 0)
	}
	for _, path := range n.Fields() {
		if len(path.Node.Fields()) == 0 {
			return false
		}
		for _, index := range path.Node.Fields() {
			if !index.isInt(-1) {
				return false
			}
		}
	}
	return true
}

func isOffsetLayout(n *Node, good map[*Node]bool, depth int) bool {
	if good[n] {
		return true
	}
	fields := n.Fields()
	if depth > MaxNesting || len(fields)%3 != 1 || !fields[0].isInt(0) {
		return false
	}
	for i := 1; i < len(fields); i += 3 {
		offset, part, count := fields[i], fields[i+1], fields[i+2]
		if !offset.isInt(0) || !count.isInt(0) || !part.isInt(1) && !isOffsetLayout(part.Node, good, depth+1) {
			return false
		}
	}
	good[n] = true
	return true
}
