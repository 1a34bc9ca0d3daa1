package scan

import (
	"slices"
	"strings"
)

// hiddenTypes looks for the restricts that debug info can leave out: in extern
// variables, and in records.
func (a *analysis) hiddenTypes() (externs, records Names) {
	holders, known := a.holders()
	if !known {
		return Unsure.Externs, Unsure.Records
	}
	records.Some = strings.Fields(keywords[0]) // as in a template argument
	for t := firstName; int(t) < len(holders); t++ {
		if holders[t] {
			records.Some = append(records.Some, a.spellings[t])
		}
	}
	external := a.setOf(kwExtern)
	if a.CXX {
		a.add(external, kwStatic) // as in a static data member
	}
	var declared tokens
	for _, f := range a.files {
		declared = append(declared, a.externs(f.code, external, holders)...)
	}
	externs.All = a.pasting.meets(declared)
	slices.Sort(declared)
	for _, t := range a.aliases(slices.Compact(declared)) {
		if t.isName() {
			externs.Some = append(externs.Some, a.spellings[t])
		}
	}
	return externs, records
}

// holders returns the types that are, hold or point to a restrict pointer.
func (a *analysis) holders() (holders set, known bool) {
	holders = a.setOf(kwRestrict)
	for grew, round := true, 0; grew; round++ {
		if grew = false; round == maxRounds {
			return nil, false
		}
		for _, f := range a.files {
			if !holders.meets(f.code) {
				continue
			}
			for _, d := range a.declarationsOf(f) {
				names, _ := a.holding(d, holders, 0)
				for _, name := range a.aliases(names) {
					grew = grew || !holders[name]
					a.add(holders, name)
				}
			}
		}
	}
	for _, definitions := range a.macros {
		for _, m := range definitions {
			if slices.Contains(m.body, kwRecord) && holders.meets(m.body) {
				return nil, false // a macro that defines types, under any name
			}
		}
	}
	return holders, true
}

// holding reports whether a declaration's type involves one of the holders, and
// returns the names of the types that it defines so, nested ones included.
func (a *analysis) holding(d declaration, holders set, depth int) (types tokens, holds bool) {
	if d.function || !holders.meets(d.all) {
		return nil, false
	}
	holds = depth > maxDepth || a.typeMentions(d.head, holders)
	if depth <= maxDepth {
		for _, member := range a.split(d.body) {
			nested, ok := a.holding(member, holders, depth+1)
			types, holds = append(types, nested...), holds || ok
		}
	}
	if holds && (d.record || slices.Contains(d.head, kwTypedef) || d.head[0] == kwUsing) {
		names, _ := a.names(d)
		types = append(types, names...)
		if tag := slices.Index(d.head, kwRecord) + 1; d.record && d.head.at(tag).isName() && !a.isSpecifier(d.head[tag]) {
			types = append(types, d.head[tag]) // that of a specialisation too
		}
	}
	return types, holds
}

// typeMentions reports whether a holder stands outside parameter lists.
func (a *analysis) typeMentions(ts tokens, holders set) bool {
	for i := 0; i < len(ts); i++ {
		if holders[ts[i]] {
			return true
		}
		if before := ts.at(i - 1); ts[i] == '(' && before != kwAttribute && !a.calls[before] && !groupsDeclarator(ts, i) {
			i = ts.closer(i)
		}
	}
	return false
}

// externs returns the tokens of the declarations, in any scope, that have both
// an external keyword and a type among the holders.
func (a *analysis) externs(ts tokens, external, holders set) (found tokens) {
	start := 0
	for i, t := range ts {
		switch {
		case t == '{' && external.meets(ts[start:i]) && slices.Contains(ts[max(start, i-2):i], kwRecord):
			if end := ts.closer(i); holders.meets(ts[i:end]) { // extern struct { ... } name;
				found = append(found, ts[end:end+max(0, slices.Index(ts[end:], ';'))]...)
			}
		case t == ';' && external.meets(ts[start:i]) && a.typeMentions(ts[start:i], holders):
			found = append(found, ts[start:i]...)
		}
		if t == ';' || t == '{' || t == '}' {
			start = i + 1
		}
	}
	return found
}
