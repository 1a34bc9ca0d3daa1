package explain

// This file puts the alias analysis's reasons in the user's terms.

import (
	"fmt"
	"slices"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

// pointer returns the pointer that a site's accesses go through, or the variable that they are to.
func (x *site) pointer() *naming.Object {
	if x.Via != nil {
		return x.Via
	}
	return &x.Object
}

// obstacleOf says why a restrict pointer did not keep a pair apart, or returns nil if none could have.
func (s *survey) obstacleOf(p *pair) *Obstacle {
	if len(p.answer.Objects) == 0 || p.answer.Reason == alias.Source && (p.x.shared || p.y.shared) && p.x.shape != p.y.shape {
		return nil
	}
	if s.exchanged(p.x, p.y) && p.answer.Result != alias.NoAlias {
		return exchangedObstacle(p)
	}
	o := p.answer.Objects[0]
	if i := slices.IndexFunc(p.answer.Objects, func(o *alias.Object) bool { return s.inLoop[o] }); i >= 0 && p.answer.Result == alias.NoAlias {
		o = p.answer.Objects[i]
	}
	own, other := p.x, p.y
	if !slices.Contains(own.profile.Based, o) && (slices.Contains(other.profile.Based, o) || s.declarationOf(other.Via, other.Instr) == s.pointers[o]) {
		own, other = other, own
	}
	name, plain := naming.Quote(own.pointer().Name), naming.Quote(other.pointer().Name)
	copyIt := copyToLocal(name)
	if d := s.pointers[o]; d != nil && s.declarationOf(own.Via, own.Instr) != d {
		name = s.nameOf(d, own)
		copyIt = s.copyAdvice(name, own)
	}
	if p.answer.Reason == alias.Source && other.origin != nil && plain == name {
		plain = naming.Quote(other.origin.Name)
	}
	if plain == name && p.answer.Reason != alias.MaybeSame { // one of them was inlined
		plain = "another " + plain
	}
	obstacle := func(kind, message string, at *site, blame, advice string) *Obstacle {
		if at == nil || at.place.Line == 0 {
			at = other
		}
		found := &Obstacle{Kind: kind, Message: message, Blame: diagnostic.Note{Place: at.place, Message: blame}, Advice: advice}
		if inner := p.inner(); inner != nil {
			found.depth = 2 * inner.depth
		}
		return found
	}
	if p.answer.Result == alias.NoAlias {
		switch {
		case !s.inLoop[o]:
			return obstacle("repeats", fmt.Sprintf("%s may be inlined into a loop, and LLVM cannot be told of a promise that lasts one iteration", naming.Quote(naming.Function(s.fn))),
				own, name+" is used here", "move the loop from the caller into this function, or declare the restrict pointers before that loop")
		case s.calledInLoop[o]:
			return obstacle("repeats", name+" is in a function that is called in a loop, so its promise lasts only one iteration",
				own, name+" is used here", "if the promise holds across iterations, declare the restrict pointer in the caller, before that loop")
		case o.Decl == nil:
			return obstacle("repeats", name+" may be another pointer in each iteration, so its promise lasts only one",
				own, name+" is read anew here", "if the data never overlaps, reach it from one restrict pointer that is declared before the loop")
		}
		return obstacle("repeats", name+" is declared anew in each iteration, so its promise lasts only one",
			own, name+" is used here, with no loop of its own", "if the promise holds across iterations, declare the restrict pointer before the loop and index it")
	}
	switch p.answer.Reason {
	case alias.Escaped:
		first := "read " + plain + " into a local"
		if isLocal(other.Via) {
			first = "give " + plain + " its value"
		}
		return obstacle("escapes", fmt.Sprintf("%s escapes, so %s may be a copy of it", name, plain),
			p.blame, name+" escapes here", fmt.Sprintf("%s before %s escapes, or let %[2]s escape only after the accesses", first, name))
	case alias.Source:
		return obstacle("source-in-use", fmt.Sprintf("%s was made from %s, which is still in use", name, plain),
			other, plain+" is used here", fmt.Sprintf("if the two never overlap, reach this data through a second restrict local made from %s; otherwise go through %s", plain, name))
	case alias.MaybeSame:
		if other.place.Compare(own.place) < 0 {
			own, other, name, plain = other, own, plain, name
		}
		message := fmt.Sprintf("%s and %s may be the same pointer", name, plain)
		if a, b := own.pointer().Holder, other.pointer().Holder; a != "" && b != "" && a != b {
			message = fmt.Sprintf("%s and %s may be the same struct", naming.Quote(a), naming.Quote(b))
		} else if name == plain {
			array := naming.Quote(strings.TrimSuffix(own.pointer().Name, "[]"))
			return obstacle("may-be-same", "two elements of "+array+" may be the same pointer", other, "one is used here, beside another",
				"copy each element into a restrict local of its own before the accesses, and use those")
		}
		return obstacle("may-be-same", message, other, fmt.Sprintf("%s is used here, beside %s", plain, name),
			fmt.Sprintf("reach the data of %s and %s through two restrict locals, declared before the accesses", name, plain))
	case alias.Reassigned:
		if other.Write && other.loop == nil && other.Name == own.pointer().Name { // that only gives the pointer its value
			return nil
		}
		blame := name + " may be assigned here"
		if p.blame != nil && p.blame.Instr.Op.IsCall() {
			blame = fmt.Sprintf("this call to %s may assign %s", p.blame.calleeName(), name)
		}
		return obstacle("reassigned", name+" may be assigned between the accesses, which ends its promise", p.blame, blame, copyIt)
	case alias.PlainPointer:
		if other.pointer().Name == "" {
			plain = "of another access"
		}
		return obstacle("plain-pointer", fmt.Sprintf("%s is not a local, so it promises nothing about the plain pointer %s", name, plain),
			other, naming.Quote(other.pointer().Name)+" is used here", copyIt+"; or declare the other pointers restrict too")
	case alias.Unassigned:
		return obstacle("unassigned", fmt.Sprintf("%s may be accessed before %s has its value", naming.Quote(other.Name), name),
			other, "this access may come first", fmt.Sprintf("give %s its value in its declaration", name))
	case alias.EarlierBlock:
		return obstacle("earlier-block", fmt.Sprintf("a copy of %s is kept from an earlier execution of its block", name),
			own, "the copy is used here", fmt.Sprintf("declare %s outside the loop", name))
	case alias.Untraceable:
		return obstacle("untraceable", fmt.Sprintf("%s has too many possible origins to rule %s out", plain, name),
			other, plain+" is used here", fmt.Sprintf("copy %s into a restrict local once it has its value", plain))
	}
	return nil
}

// nameOf returns what the source calls a restrict pointer where a site's own pointer was made from it.
func (s *survey) nameOf(d *Declaration, x *site) string {
	if s.declarationOf(x.origin, x.Instr) == d {
		return naming.Quote(x.origin.Name)
	}
	return naming.Quote(d.Name)
}

// copyAdvice says how to give a restrict local to a site whose pointer was made from another.
func (s *survey) copyAdvice(name string, x *site) string {
	if isLocal(x.Via) && !x.Via.Restrict && s.qualifiable(x.Via) {
		return fmt.Sprintf("declare its copy %s restrict", naming.Quote(x.Via.Name))
	}
	return copyToLocal(name)
}

func copyToLocal(name string) string {
	return fmt.Sprintf("copy %s into a restrict local before the accesses, and use that", name)
}

func exchangedObstacle(p *pair) *Obstacle {
	own, other := p.x, p.y
	if other.place.Compare(own.place) < 0 {
		own, other = other, own
	}
	name, partner := naming.Quote(own.Via.Name), naming.Quote(other.Via.Name)
	return &Obstacle{
		Kind: "exchanged", Message: fmt.Sprintf("%s and %s get their values from each other, so either may be based on the other", name, partner), depth: 2 * own.depth,
		Blame:  diagnostic.Note{Place: other.place, Message: fmt.Sprintf("%s is used here, beside %s", partner, name)},
		Advice: "exchange plain pointers, and make restrict locals from them in a block around each pass over the data",
	}
}

// outlivedObstacle is for an access that comes after its pointer's assignment, through the old value.
func (s *survey) outlivedObstacle(d *Declaration, x, assignment *site) Obstacle {
	name := naming.Quote(x.pointer().Name)
	advice := fmt.Sprintf("copy %s into a restrict local, use and advance that, and store it back after the accesses", name)
	if s.declarationOf(x.Via, x.Instr) != d {
		name = s.nameOf(d, x)
		advice = s.copyAdvice(name, x)
	}
	return Obstacle{
		Kind: "reassigned", Message: name + " may be assigned between its reading and the access, which ends its promise", depth: 2 * x.depth,
		Blame:  diagnostic.Note{Place: assignment.place, Message: name + " may be assigned here"},
		Advice: advice,
	}
}

func passedOnObstacle(call *site) Obstacle {
	o := Obstacle{Kind: "passed-on", Message: "it is only passed on, to " + call.calleeName()}
	if !call.settled {
		o.Blame = diagnostic.Note{Place: call.place, Message: "the promise does not reach into this call"}
		o.Advice = "declare restrict on the parameter of the function that is called"
	}
	return o
}

// remedyFor returns the ways, if any, to tell the compiler what a function does, as the end of a sentence.
func (f *file) remedyFor(callee *ir.Func) string {
	if callee == nil || callee.Defined() || !f.hasPrototype(naming.Function(callee)) {
		return ""
	}
	remedy := ", or define the function in this file"
	if t := callee.Elem; callee.Result() != ir.Void && !t.Variadic && len(t.Fields) > 0 && !callee.Result().HoldsPointer() && !slices.ContainsFunc(t.Fields, (*ir.Type).HoldsPointer) {
		remedy += "; if its result depends on its arguments alone and it does nothing else, declare it __attribute__((const))"
	}
	return remedy
}

func (f *file) opaqueObstacle(x *site) Obstacle {
	o := Obstacle{
		Kind: "opaque-call", Message: "a call to " + x.calleeName() + " may touch any memory, or wait for another thread", depth: 2*x.depth - 1,
		Blame:  diagnostic.Note{Place: x.place, Message: "no value stays in a register across this call"},
		Advice: "move the call away from the accesses" + f.remedyFor(x.Instr.CalledFunc()),
	}
	if !x.Instr.Op.IsCall() {
		o.Kind, o.Message = "synchronises", "a volatile or atomic access gets no facts"
		o.Blame.Message, o.Advice = "it is here", "move it away from the other accesses"
	}
	return o
}
