package scan

import (
	"slices"
	"strings"
)

// An analysis answers questions about the gathered tokens.
type analysis struct {
	*scanner
	users [][]token // by token, the macros whose bodies mention it

	// Each of these includes the macros that can expand to a member.
	calls      set // function-like macros
	structural set // macros that can end or open a declaration, or make up a name
	pasting    set
	emitted    set // kwEmitted
	looping    set // kwLoop, and kwElse, which may go on with a loop's statement
	jumping    set // kwGoto

	// rank numbers the tainted names in the order of their finding. It is negative
	// for one that may be more than a settled function.
	rank map[token]int

	pieces map[string]bool // what token pasting may join; nil until needed
}

func newAnalysis(s *scanner) *analysis {
	concat := s.intern("__CONCAT") // libc's, which is not read
	a := &analysis{scanner: s, rank: map[token]int{}, users: make([][]token, len(s.spellings))}
	for name, definitions := range s.macros {
		for _, m := range definitions {
			for _, t := range m.body {
				if n := len(a.users[t]); (t >= paste || t == ';' || t == '{' || t == '}') && (n == 0 || a.users[t][n-1] != name) {
					a.users[t] = append(a.users[t], name)
				}
			}
		}
	}
	a.pasting = a.setOf(paste, concat)
	a.structural = a.setOf(paste, concat, ';', '{', '}')
	a.emitted = a.setOf(kwEmitted)
	a.looping = a.setOf(kwLoop, kwElse)
	a.jumping = a.setOf(kwGoto)
	a.calls = a.macrosWhere(func(m macro) bool { return m.functionLike })

	unbalanced := a.macrosWhere(func(m macro) bool { return leavesOpen(m.body) })
	for _, f := range s.files {
		f.ragged = f.ragged || unbalanced.meets(f.code)
	}
	for _, f := range s.files {
		if f.nested {
			f.nest()
		}
	}
	return a
}

// nest marks a file, and all that it includes, as the inside of something else.
func (f *file) nest() {
	f.nested, f.ragged = true, true
	for _, child := range f.children {
		if !child.nested {
			child.nest()
		}
	}
}

// leavesOpen reports whether a macro opens a bracket, other than a namespace's,
// that it does not close.
func leavesOpen(body tokens) bool {
	depth := 0
	for i, t := range body {
		if t.opens() && !(t == '{' && depth == 0 && opensScope(body[:i])) {
			depth++
		} else if t.closes() && depth > 0 {
			depth--
		}
	}
	return depth > 0
}

// add puts t in s, with every macro that can expand to it.
func (a *analysis) add(s set, t token) {
	if s[t] {
		return
	}
	s[t] = true
	for _, user := range a.users[t] {
		a.add(s, user)
	}
}

func (a *analysis) setOf(members ...token) set {
	s := make(set, len(a.spellings))
	for _, t := range members {
		a.add(s, t)
	}
	return s
}

func (a *analysis) macrosWhere(test func(macro) bool) set {
	s := a.setOf()
	for name, definitions := range a.macros {
		if slices.ContainsFunc(definitions, test) {
			a.add(s, name)
		}
	}
	return s
}

// always reports whether t is the keyword, or a macro that always holds it.
func (a *analysis) always(t, keyword token) bool {
	definedAway := slices.ContainsFunc(a.macros[keyword], func(m macro) bool { return !slices.Contains(m.body, keyword) })
	return !definedAway && a.everyDefinition(t, keyword, 0, slices.ContainsFunc[tokens])
}

// isRestrict reports whether t is restrict, or a macro for nothing but that.
func (a *analysis) isRestrict(t token) bool {
	return a.everyDefinition(t, kwRestrict, 0, func(body tokens, ok func(token) bool) bool {
		return !slices.ContainsFunc(body, func(t token) bool { return t != kwQualifier && !ok(t) })
	})
}

// isSpecifier reports whether t is a macro for keywords and attributes alone.
func (a *analysis) isSpecifier(t token) bool {
	return a.everyDefinition(t, kwOther, 0, func(body tokens, ok func(token) bool) bool {
		for i := 0; i < len(body); i++ {
			if body[i] == '(' && body.at(i-1) == kwAttribute {
				i = body.closer(i)
			} else if body[i] != literal && (!body[i].isWord() || body[i].isName() && !ok(body[i])) {
				return false
			}
		}
		return true
	})
}

// everyDefinition reports whether t is the keyword, or a plain macro whose every
// body passes test. That gets the same question to ask of the body's tokens.
func (a *analysis) everyDefinition(t, keyword token, depth int, test func(tokens, func(token) bool) bool) bool {
	if t == keyword || a.macros[t] == nil || depth > 3 {
		return t == keyword
	}
	return !slices.ContainsFunc(a.macros[t], func(m macro) bool {
		return m.functionLike || !test(m.body, func(t token) bool { return a.everyDefinition(t, keyword, depth+1, test) })
	})
}

// The most pieces that a name, and restrict itself, are taken to be pasted from.
// Large libraries pass nearly every single letter to some pasting macro.
const (
	namePieces    = 4
	keywordPieces = 2
)

// canPaste reports whether token pasting may produce the word.
func (a *analysis) canPaste(word string, maxPieces int) bool {
	if a.pieces == nil {
		a.findPieces()
	}
	fewest := slices.Repeat([]int{maxPieces + 1}, len(word)+1) // pieces that make each prefix
	fewest[0] = 0
	for from := range len(word) {
		for to := from + 1; fewest[from] < maxPieces && to <= len(word); to++ {
			if to-from < len(word) && a.pieces[word[from:to]] {
				fewest[to] = min(fewest[to], fewest[from]+1)
			}
		}
	}
	return fewest[len(word)] <= maxPieces
}

// findPieces gathers the words in pasting macros and in their arguments, and
// whatever those can expand to.
func (a *analysis) findPieces() {
	found := a.setOf()
	var gather func(ts tokens)
	gather = func(ts tokens) {
		for _, t := range ts {
			if !found[t] {
				found[t] = true
				for _, m := range a.macros[t] {
					gather(m.body)
				}
			}
		}
	}
	for name := range a.macros {
		if a.pasting[name] {
			gather(tokens{name})
		}
	}
	for _, f := range a.files {
		for i := 0; i < len(f.code); i++ {
			if a.pasting[f.code[i]] {
				start := i
				if open := opener(f.code, i); open > 0 && a.calls[f.code[open-1]] {
					start, i = open, f.code.closer(open) // it is another macro's argument
				}
				for f.code.at(i+1) == '(' {
					i = f.code.closer(i + 1)
				}
				gather(f.code[start : i+1])
			}
		}
	}
	a.pieces = map[string]bool{}
	for t, spelling := range a.spellings {
		if found[t] && token(t).isName() {
			a.pieces[spelling] = true
		}
	}
	for i, spellings := range keywords {
		if found[firstWord+token(i)] {
			for spelling := range strings.FieldsSeq(spellings) {
				a.pieces[spelling] = true
			}
		}
	}
}
