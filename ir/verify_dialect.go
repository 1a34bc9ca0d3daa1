package ir

// operandCounts holds how many operands the known intrinsics take.
var operandCounts = map[Intrinsic]int{
	NoAliasDecl: 3, NoAlias: 5, ProvenanceNoAlias: 6, ArgGuard: 2, CopyGuard: 4, ScopeDecl: 1, MemCpy: 4, MemMove: 4, MemSet: 4,
}

// dialect checks a use of the full-restrict intrinsics.
func (c *verifier) dialect(v *Value) {
	in := v.Intrinsic()
	if count, known := operandCounts[in]; known {
		c.check(len(v.CallArgs()) == count, v, "wrong number of operands for "+in.String())
	}
	if i := v.ScopeIndex(); i >= 0 {
		c.check(len(v.Args[i].Node.Fields()) == 1 && v.Scope() != nil, v, "the scope list must hold exactly one scope")
	}
	if v.IsRestrict() && v.Decl() != nil && len(v.Decl().CallArgs()) == operandCounts[NoAliasDecl] {
		c.check(v.ObjID() == v.Decl().ObjID(), v, "the objId differs from the decl's")
		c.check(v.Scope() == v.Decl().Scope(), v, "the scope differs from the decl's")
	}
}
