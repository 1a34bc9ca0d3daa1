package opt

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// A Pair is the alias analysis's answer for two things in one function.
type Pair struct {
	Function string `json:"function"`
	Kind     Kind   `json:"kind"`
	// Result is NoAlias, MayAlias or MustAlias; or for a call, which is then A, NoModRef, Ref, Mod or ModRef.
	Result string `json:"result"`
	A      Place  `json:"a"`
	B      Place  `json:"b"`
	Reason string `json:"reason"`
	// Restrict names the scopes of the restrict pointers that the reason speaks of.
	Restrict []string `json:"restrict,omitempty"`
	// Blame is the instruction that stands in the way of NoAlias, if one does.
	Blame *Place `json:"blame,omitempty"`
}

// A Kind says what a [Pair] compares.
type Kind string

// The kinds of pair, in the order in which a function's are listed.
const (
	Pointers    Kind = "pointers"     // two addresses, without what their accesses promise
	Accesses    Kind = "accesses"     // two loads, stores or atomic instructions
	CallPointer Kind = "call-pointer" // a call, and all accesses at one address
	Calls       Kind = "calls"        // a call, and what another touches
)

// A Place is an instruction, or an address with the type that is accessed there.
type Place struct {
	Text string `json:"text"`
	Line int    `json:"line,omitempty"` // of the instruction, or of the first access

	name string // of an address
}

// A site is an instruction or an address, with what is accessed there.
type site struct {
	Place
	instr    *ir.Value
	accesses []alias.Access
}

// A survey lists the answers for one function.
type survey struct {
	AliasOptions
	*alias.Analysis
	printer                        *ir.Printer
	lines                          []int // the offset at which each line of the module starts
	pointers, loads, stores, calls []*site
}

func newSurvey(a *alias.Analysis, options AliasOptions, lines []int) *survey {
	s := &survey{AliasOptions: options, Analysis: a, printer: ir.NewPrinter(a.Func), lines: lines}
	byText := map[string]*site{}
	for v := range a.Func.Instrs() {
		isCall := v.Op.IsCall() && !v.Intrinsic().IsDialect()
		if !a.CFG.Reachable(v.Block) || !isCall && v.Addr() == nil {
			continue
		}
		at := &site{s.place(v), v, a.Touches(v)}
		switch {
		case isCall:
			s.calls = append(s.calls, at)
			continue
		case v.Op == ir.OpLoad:
			s.loads = append(s.loads, at)
		default:
			s.stores = append(s.stores, at)
		}
		name, stars := s.printer.Operand(v.Addr()), "* "
		if _, space, ok := strings.Cut(a.Func.Module.PointerIn(ir.I8, v.Addr().Type.AddrSpace).String(), " "); ok {
			stars = " " + strings.TrimSuffix(space, "*") + stars
		}
		text := v.AccessType().String() + stars + name
		if byText[text] == nil {
			byText[text] = &site{Place: Place{text, at.Line, name}}
			s.pointers = append(s.pointers, byText[text])
		}
		byText[text].accesses = append(byText[text].accesses, at.accesses...)
	}
	return s
}

func (s *survey) place(v *ir.Value) Place {
	line, _ := slices.BinarySearch(s.lines, int(v.Pos))
	return Place{Text: s.printer.Instr(v), Line: line}
}

func (s *survey) pair(kind Kind, result string, a, b *site, why alias.Answer) Pair {
	p := Pair{Function: ir.Unquote(s.Func.Name), Kind: kind, Result: result, A: a.Place, B: b.Place, Reason: why.Reason.String()}
	p.Restrict = scopeNames(why.Objects)
	if why.Blame != nil && why.Blame.Block != nil {
		p.Blame = new(s.place(why.Blame))
	}
	return p
}

// scopeNames returns the names of the scopes of some restrict pointers, each once.
func scopeNames(objects []*alias.Object) (names []string) {
	for _, o := range objects {
		if name := cmp.Or(o.Scope.ScopeName(), o.Scope.String()); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// earlier yields each site with each one before it.
func earlier(sites []*site) iter.Seq2[*site, *site] {
	return func(yield func(a, b *site) bool) {
		for i, a := range sites {
			for _, b := range sites[:i] {
				if !yield(a, b) {
					return
				}
			}
		}
	}
}

// list gives all answers to put, in the order of LLVM's aa-eval.
func (s *survey) list(put func(Pair)) {
	for a, b := range earlier(s.pointers) {
		if b.name < a.name {
			a, b = b, a
		}
		x, y := a.accesses[0], b.accesses[0]
		x.Instr, y.Instr = x.Addr, y.Addr // values without an access's metadata
		result := s.ByAddress(x, y)
		p := s.pair(Pointers, result.String(), a, b, alias.Answer{Reason: alias.ByAddress})
		if result == alias.MayAlias {
			p.Reason = "their addresses do not decide it"
		}
		put(p)
	}
	compare := func(a, b *site) {
		ask := s.Alias
		if s.Cautious {
			ask = s.Apart
		}
		answer := ask(a.accesses[0], b.accesses[0])
		put(s.pair(Accesses, answer.Result.String(), a, b, answer))
	}
	for _, load := range s.loads {
		for _, store := range s.stores {
			compare(load, store)
		}
	}
	for a, b := range earlier(s.stores) {
		compare(a, b)
	}
	if s.Loads {
		for a, b := range earlier(s.loads) {
			compare(a, b)
		}
	}
	for _, call := range s.calls {
		for _, pointer := range s.pointers {
			effect, why := s.Affects(call.instr, s.Cautious, pointer.accesses...)
			put(s.pair(CallPointer, effect.String(), call, pointer, why))
		}
	}
	for _, a := range s.calls {
		for _, b := range s.calls {
			if a != b {
				effect, why := s.Interferes(a.instr, b.instr, s.Cautious)
				put(s.pair(Calls, effect.String(), a, b, why))
			}
		}
	}
}
