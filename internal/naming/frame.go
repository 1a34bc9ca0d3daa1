package naming

// This file sees through the variables that the user did not write, or not
// here: an accessor's this, a library's parameters and locals, and temporaries.
// Each is named after what it was first given.

import (
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/annotate"
	"fullrestrict/ir"
)

// A frame is one execution of a function of the untouched module.
type frame struct {
	fn *ir.Func
	// call is the instruction of the caller that led here, or nil if names end at this frame.
	call   *ir.Value
	caller *frame
	// accessor is set if it is the call's result that is being named.
	accessor bool
}

// A callSite identifies a call by what inlining leaves of it.
type callSite struct {
	callee       *ir.Func
	scope        ir.Pos
	line, column int64
}

func siteOf(callee *ir.Func, loc *ir.Node) callSite {
	return callSite{callee, loc.Ref("scope").Pos(), loc.Get("line").Int(), loc.Get("column").Int()}
}

// frameOf returns the frame of an instruction, given the location of its inlined copy.
func (n *Namer) frameOf(original *ir.Value, loc, within *ir.Node) *frame {
	in := &frame{fn: original.Block.Func}
	if at := loc.Ref("inlinedAt"); at != nil && at != within {
		if in.call = n.calls[siteOf(in.fn, at)]; in.call != nil {
			in.caller = n.frameOf(in.call, at, within)
		}
	}
	return in
}

func (n *Namer) isLibrary(entry *ir.Node) bool { return n.Library != nil && n.Library(entry) }

// hides reports whether a stack slot has no name that the user would know. Its entry may be nil.
func (n *Namer) hides(in *frame, variable *ir.Node) bool {
	switch name := variable.Get("name").Str(); {
	case name == "" || n.isLibrary(variable):
		return true
	case annotate.DeclaresRestrict(variable):
		return false
	case name == "this": // a lambda's captures have the names of what they capture
		return in.fn.Subprogram().Ref("scope").Get("name").Str() != "" || !strings.HasPrefix(in.fn.Subprogram().Get("name").Str(), "operator()")
	default:
		return in.accessor || strings.HasPrefix(name, "__")
	}
}

// isPrivate reports whether a member belongs to the workings of a library's type.
func (n *Namer) isPrivate(member *ir.Node) bool {
	name, flags := member.Get("name").Str(), member.Get("flags").Text
	reserved := strings.HasPrefix(name, "_M_") || strings.HasPrefix(name, "__")
	closed := strings.Contains(flags, "Private") || strings.Contains(flags, "Protected") ||
		member.Ref("scope").Get("tag").Text == "DW_TAG_class_type" && !strings.Contains(flags, "Public")
	return reserved && n.Library == nil || (reserved || closed) && n.isLibrary(member)
}

// firstWrite returns the instruction that first puts a pointer into a stack slot, and whether others do too.
func firstWrite(slot *ir.Value) (first *ir.Value, again bool) {
	for parts := []*ir.Value{slot}; len(parts) > 0; parts = parts[1:] {
		for _, u := range parts[0].Uses() {
			switch v := u.User; {
			case v.Op == ir.OpGEP || v.Op == ir.OpBitcast:
				parts = append(parts, v)
			case v.Op == ir.OpStore && u.Index == 1 && v.Args[0].Type.HoldsPointer(),
				v.Op.IsCall() && u.Index == 0 && slot.Elem.IsAggregate() && (v.IsCopy() || !v.IsIntrinsic()):
				if again = first != nil; first == nil || v.Pos < first.Pos {
					first = v
				}
			}
		}
	}
	return first, again
}

// given returns the value that a store writes and its frame: for a parameter, the argument, or nil if that is out of sight.
func given(in *frame, store *ir.Value) (*frame, *ir.Value) {
	v := store.Args[0]
	for i, param := range in.fn.Params {
		if param != v {
			continue
		}
		if in.call == nil || i >= len(in.call.CallArgs()) {
			return nil, nil
		}
		return in.caller, in.call.Args[i]
	}
	return in, v
}

// target returns what a pointer that is loaded from a hidden variable points to, or an object without a name.
func (n *Namer) target(in *frame, load *ir.Value) Object {
	slot := load.Addr().StripCasts()
	if slot.Op != ir.OpAlloca || !slot.Elem.IsPointer() || !n.hides(in, n.describer.Path(in.fn, slot, true).Variable) {
		return Object{}
	}
	store, advances := firstWrite(slot)
	if store == nil {
		return Object{}
	}
	from, v := given(in, store)
	if v == nil {
		return Object{}
	}
	o := n.object(from, v, false)
	if advances {
		o.index()
	}
	return o
}

// passed returns the variable that a parameter is the invisible reference to, or an object without a name.
func (n *Namer) passed(in *frame, param *ir.Value) Object {
	for _, u := range param.Uses() {
		var entry *ir.Node
		if v := u.User; v.Op == ir.OpDebug && v.Text == "declare" {
			entry = v.Args[1].Node
		} else if v.Op == ir.OpStore && u.Index == 0 {
			entry = n.declared(v.Addr())
		}
		if entry.Get("arg").Int() > 0 {
			return Object{Name: entry.Get("name").Str(), Entry: entry, Whole: true}
		}
	}
	return Object{}
}

// declared returns the variable that a debug record ties to a stack slot, or nil.
func (n *Namer) declared(slot *ir.Value) *ir.Node {
	for _, u := range slot.Uses() {
		if u.User.Op == ir.OpDebug && u.User.Text == "declare" {
			return u.User.Args[1].Node
		}
	}
	return nil
}

// standIn returns the pointer that a hidden iterator or view was made from, or nil.
func (n *Namer) standIn(in *frame, slot *ir.Value) (made *Object) {
	switch write, _ := firstWrite(slot); {
	case write == nil:
	case write.Op == ir.OpStore:
		if from, v := given(in, write); v != nil {
			made = n.pointer(from, alias.Base(v))
		}
	default:
		made = n.subject(in, write.CallArgs()[1:])
	}
	if made == nil {
		return nil
	}
	return &Object{Name: made.Name, Via: made.Via, inside: true, stand: true}
}

// subject returns the container or the pointer that the first pointer among some arguments leads to, or nil.
func (n *Namer) subject(in *frame, args []*ir.Value) *Object {
	for _, arg := range args {
		if arg.Type.IsPointer() {
			o := n.object(in, arg, false)
			if o.Via != nil && !o.inside && !o.Whole {
				return o.Via
			}
			return named(&o)
		}
	}
	return nil
}
