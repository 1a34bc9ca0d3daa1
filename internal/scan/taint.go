package scan

import (
	"slices"
	"strings"
)

// maxRounds bounds a chain of declarations that each mention a later one, and
// maxDepth the nesting of records.
const (
	maxRounds = 32
	maxDepth  = 32
)

// implicit names are called by the language or the library, unseen.
var implicit = []string{"begin", "end", "get", "swap", "iter_swap", "iter_move", "size", "data", "push_back", "insert"}

// matters reports whether code that is emitted may involve restrict.
func (a *analysis) matters() bool {
	if slices.ContainsFunc(strings.Fields(keywords[0]), func(word string) bool { return a.canPaste(word, keywordPieces) }) {
		return true
	}
	tainted := a.setOf(kwRestrict)
	for range maxRounds {
		grew := false
		for _, f := range a.files {
			if !a.mentions(tainted, f.code) {
				continue
			}
			if f.ragged {
				return true
			}
			for i := range a.declarationsOf(f) {
				d := &f.declarations[i]
				if d.done || !a.mentions(tainted, d.all) {
					continue
				}
				names, settled, dormant := a.taintedMethods(*d, tainted)
				if !dormant {
					if names, dormant = a.dormant(*d, f == a.main, tainted, 0); !dormant {
						return true
					}
					settled = a.settled(*d, tainted) || a.redeclares(*d, names, tainted)
				}
				d.done = !d.record && !settled // another member, or a callee, may be tainted later
				for _, name := range a.aliases(names) {
					if !tainted[name] {
						if spelling := a.spellings[name]; a.canPaste(spelling, namePieces) || a.CXX && slices.Contains(implicit, spelling) {
							return true
						}
						a.add(tainted, name)
						a.rank[name], grew = len(a.rank)+1, true
					}
					if !settled && a.rank[name] > 0 {
						a.rank[name], grew = -1, true
					}
				}
			}
		}
		if !grew {
			return false
		}
	}
	return true
}

// mentions reports whether ts has a tainted token, apart from the restrict of
// a prototype's parameter.
func (a *analysis) mentions(tainted set, ts tokens) bool {
	for i, t := range ts {
		if tainted[t] && !a.restrictInPrototype(ts, i) {
			return true
		}
	}
	return false
}

// dormant reports whether a declaration that mentions a tainted token emits no
// code until one of the names is used.
func (a *analysis) dormant(d declaration, inMain bool, tainted set, depth int) (names tokens, ok bool) {
	has := func(keyword token) bool {
		return slices.ContainsFunc(d.head, func(t token) bool { return a.always(t, keyword) })
	}
	alias := has(kwTypedef) || has(kwUsing)
	if a.mayBeEmitted(d) || d.initialised && !alias || depth > maxDepth {
		return nil, false
	}
	switch {
	case d.record && !a.CXX:
		return a.taintedMembers(d, tainted, depth)
	case d.record:
		ok = alias || d.head.at(len(d.head)-2) == '}' // else it defines an object
	case d.function:
		// A plain static function in the source itself is there to be used.
		ok = has(kwStatic) && (has(kwInline) || !inMain) || a.CXX && (has(kwInline) || d.template) || a.settled(d, tainted)
	default:
		// In C++, what looks like a prototype may construct an object.
		ok = !a.CXX || alias || has(kwExtern) || d.parameters && !inMain && !has(kwStatic) && !has(kwInline) ||
			len(d.head) == 3 && d.head[0] == kwRecord || d.parameters && a.hasRestrictParameter(d.head)
	}
	names, known := a.names(d)
	return names, ok && known
}

// mayBeEmitted reports whether a declaration's head shows, or may hide, that it is emitted without being named.
func (a *analysis) mayBeEmitted(d declaration) bool {
	return a.structural.meets(d.head[:len(d.head)-1]) && !d.record || a.emitted.meets(d.head) || a.isUsed(d.head) || slices.Contains(d.head, kwTemplate)
}

// isUsed reports whether a head may carry the attribute "used".
func (a *analysis) isUsed(head tokens) bool {
	used, ok := a.index["used"]
	return ok && a.setOf(used).meets(head)
}

// taintedMembers is dormant for a C struct. C reaches a member only by its
// name, so the struct itself stays clean.
func (a *analysis) taintedMembers(d declaration, tainted set, depth int) (names tokens, ok bool) {
	if tainted.meets(d.head) {
		if names, ok = a.names(d); !ok {
			return nil, false
		}
	}
	for _, member := range a.split(d.body) {
		if a.mentions(tainted, member.all) {
			more, ok := a.dormant(member, false, tainted, depth+1)
			if !ok {
				return nil, false
			}
			names = append(names, more...)
		}
	}
	return names, true
}

// taintedMethods is dormant for a C++ class whose taint lies only in methods that
// are called by name, so that the class itself stays clean. A template is no such
// class, since an explicit instantiation emits all its methods.
func (a *analysis) taintedMethods(d declaration, tainted set) (names tokens, settled, ok bool) {
	if !a.CXX || !d.record || d.template || a.mayBeEmitted(d) || tainted.meets(d.head) {
		return nil, false, false
	}
	class, ok := a.names(d)
	settled = true
	for _, member := range a.split(d.body) {
		if !ok || !a.mentions(tainted, member.all) {
			continue
		}
		member.spliced = d.spliced
		name, known := a.names(member)
		ok = known && member.parameters && !member.initialised && !a.mayBeEmitted(member) && len(name) == 1 &&
			!slices.Contains(class, name[0]) && member.head.at(slices.Index(member.head, name[0])+1) == '('
		names, settled = append(names, name...), settled && (a.settled(member, tainted) || a.redeclares(member, name, tainted))
	}
	return names, settled, ok
}

// aliases adds the names that those among them that are macros stand for.
func (a *analysis) aliases(names tokens) tokens {
	for i := 0; i < len(names); i++ {
		for _, m := range a.macros[names[i]] {
			for _, t := range m.body {
				if t.isName() && !slices.Contains(names, t) {
					names = append(names, t)
				}
			}
		}
	}
	return names
}
