package scan

import "slices"

// hiddenTypes looks for the restricts that debug info can leave out: in extern
// variables, and in records.
func (a *analysis) hiddenTypes() (externs, records bool) {
	holders := a.setOf(kwRestrict) // types that are, hold or point to a restrict pointer
	for grew, round := true, 0; grew; round++ {
		if grew = false; round == maxRounds {
			return true, true
		}
		for _, f := range a.files {
			if !holders.meets(f.code) {
				continue
			}
			for _, d := range a.declarationsOf(f) {
				if !d.record && !slices.Contains(d.head, kwTypedef) && d.head[0] != kwUsing || !a.holds(d, holders, 0) {
					continue
				}
				records = records || d.record || a.CXX
				names, _ := a.names(d)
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
				return true, true // a macro that defines types, under any name
			}
		}
	}
	external := a.setOf(kwExtern)
	if a.CXX {
		a.add(external, kwStatic) // as in a static data member
	}
	return slices.ContainsFunc(a.files, func(f *file) bool { return a.declaresExtern(f.code, external, holders) }), records
}

// holds reports whether a declaration's type involves one of the holders.
func (a *analysis) holds(d declaration, holders set, depth int) bool {
	if d.function || !holders.meets(d.all) {
		return false
	}
	return depth > maxDepth || a.typeMentions(d.head, holders) ||
		slices.ContainsFunc(a.split(d.body), func(member declaration) bool { return a.holds(member, holders, depth+1) })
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

// declaresExtern reports whether a declaration in any scope has both an external
// keyword and a type among the holders.
func (a *analysis) declaresExtern(ts tokens, external, holders set) bool {
	start := 0
	for i, t := range ts {
		switch {
		case t == '{' && external.meets(ts[start:i]) && slices.Contains(ts[max(start, i-2):i], kwRecord):
			if holders.meets(ts[i:ts.closer(i)]) { // extern struct { ... } name;
				return true
			}
		case t == ';' && external.meets(ts[start:i]) && a.typeMentions(ts[start:i], holders):
			return true
		}
		if t == ';' || t == '{' || t == '}' {
			start = i + 1
		}
	}
	return false
}
