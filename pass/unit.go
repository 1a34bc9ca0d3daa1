package pass

import (
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/annotate"
	"fullrestrict/ir"
)

// A unit is one run of passes on a module.
type unit struct {
	Options
	m *ir.Module
	// selective is set if only what facts need is changed, and the rest is put back.
	selective bool
	// work holds the functions that the passes act on.
	work    []*ir.Func
	current *ir.Func
	// kept holds the functions that gained something, or that cannot be put back.
	kept map[*ir.Func]bool
	// repairs holds what lower is to do for each function's noalias parameters.
	repairs map[*ir.Func]repair
	// inlined holds the functions at work that were inlined into each function, at any depth.
	inlined map[*ir.Func][]*ir.Func
	scoped  map[*ir.Func]*scopes
	graph   *callGraph
	calls   *alias.Calls
}

func newUnit(m *ir.Module, opts Options, selective bool) *unit {
	return &unit{Options: opts, m: m, selective: selective, kept: map[*ir.Func]bool{}, repairs: map[*ir.Func]repair{}, scoped: map[*ir.Func]*scopes{}, inlined: map[*ir.Func][]*ir.Func{}, calls: alias.NewCalls()}
}

// dialectWords show the dialect in a module that declares none of its intrinsics.
var dialectWords = []string{"ptr_provenance", "noalias_sidechannel", "@llvm.noalias"}

// start finds the functions to work on, before any is annotated.
func (u *unit) start() error {
	inDialect := slices.ContainsFunc(u.m.Globals, func(g *ir.Global) bool { return g.Intrinsic.IsDialect() }) ||
		slices.ContainsFunc(dialectWords, func(word string) bool { return strings.Contains(u.m.Source(), word) })
	for _, f := range u.m.Funcs {
		u.kept[f] = f.Loaded() // it may differ from its text
	}
	if u.selective && !inDialect {
		return nil
	}
	if err := u.survey(); err != nil {
		return err
	}
	for _, f := range u.work {
		u.kept[f] = true
	}
	return nil
}

// survey loads every function, and lists those that the passes act on.
func (u *unit) survey() error {
	for i := 0; i < len(u.m.Funcs); i++ {
		if err := u.m.Funcs[i].Load(); err != nil {
			return err
		}
	}
	if u.graph == nil {
		u.graph = newCallGraph(u.m, u.LTO)
	}
	u.work = slices.DeleteFunc(slices.Clone(u.graph.order), func(f *ir.Func) bool { return u.selective && !usesDialect(f) })
	return nil
}

func annotateModule(u *unit) error {
	annotated, err := annotate.Module(u.m, annotate.Options{Entries: u.Entries, Types: u.Types})
	if err != nil || len(annotated) == 0 {
		return err
	}
	return u.survey()
}

// each runs a pass on the functions at work that may be transformed.
func (u *unit) each(pass func(*unit, *ir.Func)) {
	for _, f := range u.work {
		if u.current = f; u.graph.transformable(f) {
			pass(u, f)
		}
	}
	u.current = nil
}

// finish puts back the functions that gained nothing, and reports whether any other is left.
func (u *unit) finish() (changed bool) {
	for _, f := range u.m.Funcs {
		if f.Loaded() && u.selective && !u.kept[f] {
			f.Revert()
		}
	}
	return slices.ContainsFunc(u.work, (*ir.Func).Loaded)
}

func (u *unit) analyze(f *ir.Func) *alias.Analysis {
	a := u.calls.Analyze(f)
	a.IgnoreEscapes = u.Fault == NoEscapes
	return a
}

// allow asks whether a fact may be used. If so, and LLVM lacks it, its function has gained.
func (u *unit) allow(fact Fact) bool {
	f := fact.X.Block.Func
	if u.Only != nil && !u.Only(f) || u.Allow != nil && !u.Allow(fact) {
		return false
	}
	u.kept[f] = u.kept[f] || !fact.Known
	return true
}

func usesDialect(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Intrinsic().IsDialect() || v.Provenance() != nil {
			return true
		}
	}
	return f.UnknownScope() != nil
}
