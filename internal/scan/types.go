package scan

import "slices"

// hidden tests words for the restricts that debug info can leave out: in extern
// variables, and in records.
type hidden struct{ extern, record func(word string) bool }

func (a *analysis) hiddenTypes() hidden {
	holders, known := a.holders()
	if !known {
		holders = slices.Repeat(set{true}, len(a.spellings))
	}
	external := a.setOf(kwExtern)
	if a.CXX {
		a.add(external, kwStatic) // as in a static data member
	}
	var declared tokens
	for _, f := range a.files {
		declared = append(declared, a.externs(f.code, external, holders)...)
	}
	// One may take its type from another, through typeof.
	copied := a.setOf(slices.DeleteFunc(slices.Clone(declared), func(t token) bool { return !t.isName() })...)
	for _, f := range a.files {
		declared = append(declared, a.externs(f.code, external, copied)...)
	}
	slices.Sort(declared)
	declared = a.aliases(slices.Compact(declared))
	pasted := a.pasting.meets(declared)
	return hidden{
		extern: func(word string) bool {
			t := a.index[word]
			return t.isName() && slices.Contains(declared, t) || pasted && a.canPaste(word, namePieces)
		},
		record: func(word string) bool { return holders[a.index[word]] },
	}
}

// holders returns the types that are, hold or point to a restrict pointer.
func (a *analysis) holders() (holders set, known bool) {
	var texts []tokens
	for _, f := range a.files {
		texts = append(texts, f.code)
	}
	for _, definitions := range a.macros {
		for _, m := range definitions {
			if slices.Contains(m.body, kwRecord) || slices.Contains(m.body, kwTypedef) {
				texts = append(texts, m.body)
			}
		}
	}
	holders = a.setOf(kwRestrict)
	for range maxRounds {
		grew := false
		for i, text := range texts {
			if !holders.meets(text) {
				continue
			}
			for _, d := range a.split(text) {
				names, holds := a.holding(d, holders, 0)
				inMacro := i >= len(a.files)
				if inMacro && holds && (d.record || d.isAlias()) && (len(names) == 0 || slices.Contains(d.head, paste) || d.isAlias() && slices.Contains(d.head, 0)) {
					return nil, false // it defines a type under any name
				}
				for _, name := range a.aliases(names) {
					grew = grew || !holders[name]
					a.add(holders, name)
				}
			}
		}
		if !grew {
			return holders, true
		}
	}
	return nil, false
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
			types, holds = append(types, nested...), holds || ok && !member.isAlias()
		}
	}
	if holds && (d.record || d.isAlias()) {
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
		if before := ts.at(i - 1); ts[i] == '(' && !before.governs() && !a.calls[before] && !groupsDeclarator(ts, i) {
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

func (d declaration) isAlias() bool {
	return slices.Contains(d.head, kwTypedef) || d.head[0] == kwUsing
}
