package scan

import "slices"

// A level is the inside of a pair of brackets in a function's body.
type level struct {
	// before is the token in front of the opening bracket.
	before token
	// block is set if it is a compound statement, and not an initialiser, a lambda or the like.
	block bool
	// Each of these is set if something may repeat: the level as a whole, its current statement, or any so far.
	whole, current, ever bool
}

// callsOnce reports whether a function mentions tainted names only to call
// settled functions, from outside any loop. Those must have been found before the
// function's own names, which rules out recursion.
func (a *analysis) callsOnce(d declaration, names tokens, tainted set) bool {
	if d.spliced || a.jumping.meets(d.body) {
		return false
	}
	levels, closed := []level{{block: true}}, level{}
	for i, t := range d.body {
		in, before := &levels[len(levels)-1], d.body.at(i-1)
		switch {
		case tainted[t]:
			later := func(name token) bool { return tainted[name] && a.rank[name] <= a.rank[t] }
			if in.whole || in.current || d.body.at(i+1) != '(' || a.rank[t] <= 0 || a.macros[t] != nil || slices.ContainsFunc(names, later) {
				return false
			}
		case t == ';':
			in.current = false
		case t.opens():
			block := t == '{' && in.block && startsStatement(before, closed)
			levels = append(levels, level{before: before, block: block, whole: in.whole || in.current || t == '{' && !block})
		case t.closes():
			if len(levels) == 1 {
				return false
			}
			closed, levels = *in, levels[:len(levels)-1]
			if in = &levels[len(levels)-1]; closed.block {
				in.current = false
			} else if closed.ever || in.block && closed.before.isName() && t == ')' && d.body.at(i+1) != ';' {
				in.current, in.ever = true, true // as after a looping macro of a header that is not read
			}
		case t == kwElse:
			in.current = in.ever
		case a.looping[t], a.structural[t]:
			in.current, in.ever = true, true
		}
	}
	return true
}

// startsStatement reports whether a statement starts after a token. closed is the last level that ended.
func startsStatement(t token, closed level) bool {
	if t == ')' {
		t = closed.before
		return t == kwBranch || t == kwLoop
	}
	return slices.Contains(tokens{0, ';', '{', '}', ':', kwElse, kwLoop}, t)
}
