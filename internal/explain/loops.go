package explain

// This file finds the loops of the source. The call of a standard algorithm counts as one.

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

// sourceLoops holds the loops of the user's source.
type sourceLoops struct {
	all     []*Loop
	byStart map[diagnostic.Place]*Loop
	byFile  map[string][]*Loop
	ends    map[*Loop]diagnostic.Place
	// bySymbol holds the calls of algorithms that lead to each library function.
	bySymbol map[string][]*Loop
}

func (f *file) findLoops() *sourceLoops {
	loops := &sourceLoops{byStart: map[diagnostic.Place]*Loop{}, byFile: map[string][]*Loop{}, ends: map[*Loop]diagnostic.Place{}, bySymbol: map[string][]*Loop{}}
	add := func(fn *ir.Func, start, end diagnostic.Place) *Loop {
		if loops.byStart[start] == nil {
			l := &Loop{Place: start, EndLine: end.Line, Function: naming.Function(fn)}
			loops.all, loops.byFile[start.File] = append(loops.all, l), append(loops.byFile[start.File], l)
			loops.byStart[start], loops.ends[l] = l, end
		}
		return loops.byStart[start]
	}
	for _, fn := range f.names.Module.Funcs {
		users := f.isUsers(f.place(fn.Subprogram())) // which also lets f.paths know each file that a remark may name
		for v := range fn.Instrs() {
			if n := v.Meta.Get("llvm.loop"); n != nil {
				if start := f.place(n.At(1).Node); f.isUsers(start) {
					add(fn, start, cmp.Or(f.place(n.At(2).Node), start))
				}
			} else if users && v.Op.IsCall() {
				if a, at := f.algorithmOf(v.CalledFunc()), f.place(v.Loc()); a != nil && f.isUsers(at) {
					l := add(fn, at, at)
					l.Algorithm = a.name
					for _, symbol := range a.symbols {
						loops.bySymbol[symbol] = union(loops.bySymbol[symbol], l)
					}
				}
			}
		}
	}
	return loops
}

// innermost returns the innermost loop whose text holds a place, or nil.
func (ls *sourceLoops) innermost(p diagnostic.Place) *Loop {
	return ls.innermostOf(p, func(*Loop) bool { return true })
}

// innermostOf is innermost among the loops that are accepted.
func (ls *sourceLoops) innermostOf(p diagnostic.Place, accept func(*Loop) bool) (found *Loop) {
	for _, l := range ls.byFile[p.File] {
		if l.Place.Compare(p) <= 0 && p.Compare(ls.ends[l]) <= 0 && (found == nil || found.Place.Compare(l.Place) < 0) && accept(l) {
			found = l
		}
	}
	return found
}

// An algorithm is a library function that runs one loop.
type algorithm struct {
	name string
	// symbols holds it and the library functions that it calls.
	symbols []string
}

// algorithmOf returns the algorithm that a function is, or nil.
func (f *file) algorithmOf(fn *ir.Func) *algorithm {
	isLibrary := func(fn *ir.Func) bool { return fn != nil && fn.Defined() && f.names.Library(fn.Subprogram()) }
	if !isLibrary(fn) {
		return nil
	}
	header := f.place(fn.Subprogram()).File
	if header = filepath.Base(filepath.Dir(header)) + filepath.Base(header); !strings.Contains(header, "algo") && !strings.Contains(header, "numeric") {
		return nil
	}
	// The algorithms of std::ranges are objects, of types such as __fill_fn.
	name, _, _ := strings.Cut(naming.Function(fn), "<")
	name = name[strings.LastIndex(name, " ")+1:]
	name = strings.NewReplacer("_fn::operator()", "", "::__1", "", "::__", "::").Replace(name)
	a, loops := &algorithm{name: name}, 0
	for reached := []*ir.Func{fn}; len(a.symbols) < len(reached); {
		next := reached[len(a.symbols)]
		a.symbols = append(a.symbols, ir.Unquote(next.Name))
		for v := range next.Instrs() {
			if v.Meta.Get("llvm.loop") != nil {
				loops++
			} else if isLibrary(v.CalledFunc()) {
				reached = union(reached, v.CalledFunc())
			}
		}
	}
	if loops != 1 {
		return nil
	}
	return a
}

// ofLibrary returns the calls of algorithms that a remark on a library's code is about.
func (f *file) ofLibrary(loops *sourceLoops, o *observation, r remark) (found []*Loop) {
	for _, c := range o.constructs[r.Function] {
		at := c.loc.Location()
		if at.File != r.Loc.File || at.Line != r.Loc.Line || at.Column != r.Loc.Column || r.Name == "Vectorized" && !slices.Contains(c.widths, r.width()) {
			continue
		}
		if l := loops.byStart[f.place(f.usersLoc(c.loc))]; l != nil && l.Algorithm != "" {
			found = union(found, l)
		}
	}
	return union(found, loops.bySymbol[r.Function]...)
}
