package alias

import (
	"encoding/binary"
	"slices"

	"fullrestrict/ir"
)

// A Profile is all that restrict has to say about some accesses of one
// instruction. Instructions with the same Profile get the same answers, so a
// pass can ask once for them all.
type Profile struct {
	// ID numbers the profiles of an Analysis in the order of their making.
	ID int
	// InForce holds the pointers whose promises cover the accesses, by ID.
	InForce []*Object
	// Based holds those of them that an access is based on, on some path.
	Based []*Object

	paths    []path
	escapes  []map[*Object]*ir.Value // for each path, the pointers that may have escaped into its root, and where
	holders  []*Object               // those in force whose holder's field is accessed
	indirect bool                    // see ir.MetaIndirect
	example  *ir.Value
}

type profileKey struct {
	instr, addr *ir.Value
	cautious    bool
}

// Profile returns the profile of all the accesses of an instruction, or nil if it gets no facts.
func (a *Analysis) Profile(v *ir.Value) *Profile {
	if !a.takesFacts(v) || len(a.Effects(v).Accesses) == 0 {
		return nil
	}
	return a.profile(true, a.Effects(v).Accesses...)
}

// Covers reports whether o's promise is in force at the accesses.
func (p *Profile) Covers(o *Object) bool {
	_, found := slices.BinarySearchFunc(p.InForce, o, byID)
	return found
}

func byID(p, q *Object) int { return p.ID - q.ID }

// profile describes some accesses of one instruction, with or without the cautions.
func (a *Analysis) profile(cautious bool, accesses ...Access) *Profile {
	v := accesses[0].Instr
	key := profileKey{v, accesses[0].Addr, cautious}
	if len(accesses) > 1 {
		key.addr = v
	}
	if p := a.profiles[key]; p != nil {
		return p
	}
	p := &Profile{ID: len(a.shared), InForce: a.inForce(v, cautious), indirect: v.Meta.Get(ir.MetaIndirect) != nil, example: v}
	for _, x := range accesses {
		p.paths = append(p.paths, a.pathsOf(x.provenance())...)
	}
	p.escapes = make([]map[*Object]*ir.Value, len(p.paths))
	for _, o := range p.InForce {
		if o.Decl == nil && len(accesses) == 1 && a.inHolder(o.Intrinsics[0], accesses[0], a.reads[v] || v.IsRestrict()) {
			p.holders = append(p.holders, o)
		}
		based := false
		for i, way := range p.paths {
			based = based || slices.Contains(way.links, link{object: o})
			if o.Decl == nil {
				continue
			}
			if at := a.escapeBefore(o, way.root); at != nil {
				if p.escapes[i] == nil {
					p.escapes[i] = map[*Object]*ir.Value{}
				}
				p.escapes[i][o] = at
			}
		}
		if based {
			p.Based = append(p.Based, o)
		}
	}
	text := a.spell(p, cautious)
	if a.shared[text] == nil {
		a.shared[text] = p
	}
	a.profiles[key] = a.shared[text]
	return a.shared[text]
}

// inForce returns the pointers whose scopes an instruction lists. With the
// cautions, it leaves out those that do not have, there, the value they are used with.
func (a *Analysis) inForce(v *ir.Value, cautious bool) (objects []*Object) {
	for _, scope := range v.Scopes() {
		for _, o := range a.declared[scope] {
			if !cautious || a.Precedes(o.Start, v) && a.assigned(o, v) {
				objects = append(objects, o)
			}
		}
		if !cautious {
			objects = append(objects, a.undeclared[scope]...)
			continue
		}
		for _, c := range a.held[scope] {
			if o := c.objects[generation{scope, a.version(c, v)}]; o != nil && a.Precedes(o.Start, v) {
				objects = append(objects, o)
			}
		}
	}
	slices.SortFunc(objects, byID)
	return slices.Compact(objects)
}

// spell returns text that is the same for profiles that no query can tell apart.
func (a *Analysis) spell(p *Profile, cautious bool) string {
	var text []byte
	put := func(n int, flags ...bool) {
		for _, flag := range flags {
			if n *= 2; flag {
				n++
			}
		}
		text = binary.AppendUvarint(text, uint64(n))
	}
	put(len(p.InForce), cautious, p.indirect)
	for _, o := range p.InForce {
		put(o.ID, slices.Contains(p.holders, o))
		for _, escapes := range p.escapes {
			put(0, escapes[o] != nil)
		}
	}
	for _, way := range p.paths {
		put(len(way.links))
		for _, l := range way.links {
			put(l.object.ID, l.stale)
		}
		root := way.root
		if root != nil && !a.identified(root) {
			root = a.alike.of(root).value
		}
		if a.rootIDs[root] == 0 {
			a.rootIDs[root] = len(a.rootIDs) + 1
		}
		put(a.rootIDs[root])
	}
	return string(text)
}
