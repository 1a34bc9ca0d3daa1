package scan

import "slices"

// Clang gets a restrict parameter right unless the function assigns it, or is
// inlined into a loop. So a function with no other restrict, which plainly
// assigns none of those parameters, is settled: it matters only once its name is
// used in some way other than a call that cannot repeat. A function that makes
// only such calls is settled in turn.

// renaming holds the attributes that let code call a function by another name.
var renaming = []string{"alias", "__alias__", "weakref", "__weakref__", "ifunc", "__ifunc__", "target_clones"}

// settled reports whether d defines such a function.
func (a *analysis) settled(d declaration, tainted set) bool {
	named := func(word string) bool { return a.index[word] != 0 }
	if !a.Isolated || !d.function || a.pasting.meets(d.body) || slices.ContainsFunc(renaming, named) {
		return false
	}
	names, _ := a.names(d)
	if a.mentions(tainted, d.body) && !a.callsOnce(d, names, tainted) {
		return false
	}
	for i, t := range d.head {
		if !tainted[t] || slices.Contains(names, t) && d.head.at(i+1) == '(' {
			continue
		}
		name := parameterAt(d.head, i)
		if !a.isRestrict(t) || name == 0 || a.macros[name] != nil || a.mayAssign(d.body, name) {
			return false
		}
	}
	return true
}

// redeclares reports whether d is a prototype that is tainted by its own name alone.
func (a *analysis) redeclares(d declaration, names tokens, tainted set) bool {
	if d.function || d.record || !d.parameters {
		return false
	}
	for i, t := range d.all {
		if tainted[t] && !a.restrictInPrototype(d.all, i) && !(a.rank[t] > 0 && len(names) == 1 && t == names[0] && d.all.at(i+1) == '(') {
			return false
		}
	}
	return true
}

// hasRestrictParameter reports whether a head is plainly that of a prototype.
func (a *analysis) hasRestrictParameter(head tokens) bool {
	for i := range head {
		if a.restrictInPrototype(head, i) {
			return true
		}
	}
	return false
}

// parameterAt returns the name of the parameter that the qualifier at i applies to directly, or 0.
func parameterAt(head tokens, i int) token {
	open := opener(head, i)
	if open < 0 || opener(head, open) >= 0 || !head.at(open-1).isName() || inTemplateArguments(head[open:i]) {
		return 0
	}
	if head.at(i-1) == '[' && head.at(i-2).isName() {
		return head[i-2]
	}
	for head.at(i+1) == kwQualifier {
		i++
	}
	if after := head.at(i + 2); head.at(i+1).isName() && (after == ',' || after == ')') {
		return head[i+1]
	}
	return 0
}

// mayAssign reports whether a body uses a pointer in any way but those that cannot give it an unrelated value.
func (a *analysis) mayAssign(body tokens, name token) bool {
	hidden := a.setOf(name)
	for i, t := range body {
		if t != name {
			if hidden[t] {
				return true
			}
			continue
		}
		before, after := body.at(i-1), body.at(i+1)
		member := after == '[' || after == '-' && body.at(i+2) == '>'
		switch {
		case member, before == '*':
		case before == '&' && body.at(i-2) != '&':
			return true
		case after == '+', after == '-', after == '<', after == '>', after == '!', after == '=' && body.at(i+2) == '=':
		case after == ';' && before == '=' && body.at(i-2).isName() && body.at(i-3) == '*': // it is copied to a pointer
		case a.CXX && !a.takenByValue(body, i): // a reference may be bound to it
			return true
		case after == ';', after == '?', after == '&', after == '|':
		case after != ',' && after != ')', !a.isArgument(body, i):
			return true
		}
	}
	return false
}

// takenByValue reports whether the token at i stands in a call of one of the C library's memory functions.
func (a *analysis) takenByValue(body tokens, i int) bool {
	callee := body.at(opener(body, i) - 1)
	return callee.isName() && slices.Contains([]string{"memcpy", "memmove", "memset", "memcmp"}, a.spellings[callee])
}

// isArgument reports whether the token at i stands in the parentheses of a function's call or of a condition.
func (a *analysis) isArgument(body tokens, i int) bool {
	callee := body.at(opener(body, i) - 1)
	return callee.isName() && a.macros[callee] == nil || callee.governs() && body.at(i+2) != '='
}
