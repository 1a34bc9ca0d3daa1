package scan

import (
	"slices"
	"strings"
)

// A declaration is a run of tokens up to a semicolon or the end of a function.
type declaration struct {
	all  tokens
	body tokens // between the braces of a function or record
	// head is the rest, without a template header.
	head tokens

	function    bool // a definition
	record      bool // defines a struct, union, class or enum
	parameters  bool // has a parameter list
	initialised bool
	template    bool
	spliced     bool // an #if may cut one of its statements
	done        bool // its names are tainted already
}

// split divides tokens into declarations. Namespaces are transparent.
func (a *analysis) split(ts tokens) (list []declaration) {
	for len(ts) > 0 {
		d := a.first(ts)
		list, ts = append(list, d), ts[len(d.all):]
	}
	return list
}

func (a *analysis) declarationsOf(f *file) []declaration {
	if f.declarations == nil {
		f.declarations = a.split(f.code)
		for i := range f.declarations {
			f.declarations[i].spliced = f.spliced
		}
	}
	return f.declarations
}

func (a *analysis) first(ts tokens) (d declaration) {
	start, tagged := templateHeader(ts), false
	d.template = start > 0
	var before tokens // the head, up to a record's body
	for i := start; i < len(ts); i++ {
		switch t := ts[i]; {
		case t == ';' || t == '}' || t == '{' && opensScope(ts[:i]):
			d.all, d.head = ts[:i+1], ts[start:i+1]
			if d.record {
				d.head = slices.Concat(before, d.head)
			}
			return d
		case t == kwRecord:
			tagged = true
		case t == '=':
			d.initialised = true
		case t == '(' || t == '[':
			previous := ts.at(i - 1)
			d.parameters = d.parameters || t == '(' && !previous.governs() && !(a.calls[previous] && ts.at(i-2) == kwRecord)
			i = ts.closer(i)
		case t == '{':
			end := ts.closer(i)
			body := ts[i+1 : max(i+1, end)]
			switch {
			case d.initialised && !slices.Contains(ts[start:i], kwEmitted), d.record:
			case tagged && !d.parameters:
				d.record, d.body, before, start = true, body, ts[start:i+1], end
			case ts.at(end+1) == ',' || ts.at(end+1) == '{': // a constructor's member initialiser
			default:
				d.function, d.all, d.head, d.body = true, ts[:end+1], ts[start:i+1], body
				return d
			}
			i = end
		}
	}
	d.all, d.head = ts, ts
	return d
}

// templateHeader returns the length of a leading, non-empty "template <...>".
func templateHeader(ts tokens) int {
	if ts.at(0) != kwTemplate || ts.at(1) != '<' || ts.at(2) == '>' {
		return 0
	}
	return angleEnd(ts, 1)
}

// angleEnd returns the index after the ">" that matches the "<" at i, or 0.
func angleEnd(ts tokens, i int) int {
	for depth := 0; i < len(ts); i++ {
		switch ts[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return i + 1
			}
		case '(':
			i = ts.closer(i)
		case ';', '{':
			return 0
		}
	}
	return 0
}

// names returns the names that a declaration's head may declare, and perhaps a
// type that it uses. ok is false if it may declare something else too.
func (a *analysis) names(d declaration) (names tokens, ok bool) {
	head, ok := d.head, true
	for i := 0; i < len(head); i++ {
		t, next := head[i], head.at(i+1)
		switch {
		case t == ':' && d.record && !slices.Contains(head[:i], '{'): // base classes
			ok = ok && len(names) > 0
			i += max(0, slices.Index(head[i:], '{'))
		case t == '=':
			return names, ok && len(names) > 0
		case t == '<':
			i = max(i, angleEnd(head, i)-1)
		case t == '(' && !head.at(i-1).governs() && groupsDeclarator(head, i):
		case t == '(' || t == '[':
			i = head.closer(i)
		case !t.isName(), a.isSpecifier(t), next == '*', next == '&', next == '<', next == scope:
		case next.isName() && a.macros[next] == nil && !strings.HasPrefix(a.spellings[next], "__"):
		default:
			names = append(names, t)
			method := d.function && head.at(i-2).isName() && head.at(i-2) != t // and no constructor
			ok = ok && !a.calls[t] && (head.at(i-1) != scope || head.at(0) == kwUsing || method) && head.at(i-1) != '~'
		}
	}
	return names, ok && len(names) > 0
}

// groupsDeclarator reports whether the parenthesis at i may hold a declared name.
func groupsDeclarator(head tokens, i int) bool {
	first, after := head.at(i+1), head.at(head.closer(i)+1)
	return first == '*' || first == '&' || first == '^' || first == '(' || head.at(i+2) == ')' || after == '(' || after == '['
}

// restrictInPrototype reports whether the token at i is a restrict that qualifies a
// parameter itself, in a declaration of a function that is no definition.
func (a *analysis) restrictInPrototype(ts tokens, i int) bool {
	if !a.isRestrict(ts[i]) {
		return false
	}
	open := opener(ts, i)
	if open < 0 || groupsDeclarator(ts, open) {
		return false
	}
	if name := ts.at(open - 1); !name.isName() && name != ')' || a.calls[name] || a.structural[name] {
		return false
	}
	end := ts.closer(open)
	if ts.at(i-1) != '[' {
		after := i + 1
		for ts.at(after).isWord() && !a.structural[ts[after]] {
			if after++; ts[after-1] == kwAttribute {
				after = ts.closer(after) + 1
			}
		}
		if ts.at(after) != ',' && after != end || inTemplateArguments(ts[open:i]) {
			return false
		}
	}
	for end++; ts.at(end).isWord() && !a.structural[ts[end]]; end++ { // attributes
		if ts.at(end+1) == '(' {
			closer := ts.closer(end + 1)
			if slices.Contains(ts[end:closer], '{') {
				return false
			}
			end = closer
		}
	}
	return ts.at(end) == ';' || ts.at(end) == '=' && ts.at(end+2) == ';'
}

func inTemplateArguments(before tokens) bool {
	depth := 0
	for _, t := range before {
		if t == '<' {
			depth++
		} else if t == '>' {
			depth--
		}
	}
	return depth != 0
}
