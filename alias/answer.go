package alias

import "fullrestrict/ir"

// A Result says whether two accesses touch the same memory.
type Result uint8

// The results, as LLVM names them.
const (
	MayAlias Result = iota
	NoAlias
	MustAlias // they start at the same address
)

func (r Result) String() string { return [...]string{"MayAlias", "NoAlias", "MustAlias"}[r] }

// A Reason says why an [Answer] is what it is.
type Reason uint8

// The reasons. Those from NoPromise on go with MayAlias, the more telling ones last.
const (
	ByScopes  Reason = iota // stock scoped metadata
	ByAddress               // address arithmetic, or different objects
	ByType                  // !tbaa
	ByRestrict
	NoMemory // a call touches none

	NoPromise    // neither access is based on a restrict pointer
	OutOfScope   // the pointer's promise does not cover both accesses
	SamePointer  // both are based on the same restrict pointer
	EarlierBlock // the value may come from an earlier execution of the pointer's block
	PlainPointer // a pointer that is declared elsewhere promises nothing about a plain one
	Unguarded    // the caller ruled the pointer out
	Untraceable  // an access may be based on anything
	OpaqueCall   // an instruction may touch anything, or synchronise
	Unassigned   // an access may come before the pointer's first assignment
	Reassigned   // the pointer may be assigned, at Blame, between the accesses
	MaybeSame    // the two restrict pointers may be one object
	Source       // the other access goes through what the pointer was made from
	Escaped      // the pointer escapes, at Blame, before the other is obtained
)

var reasonTexts = [...]string{
	ByScopes:     "their scoped metadata keeps them apart",
	ByAddress:    "their addresses decide it",
	ByType:       "their types keep them apart",
	ByRestrict:   "one is based on a restrict pointer that the other is not based on",
	NoMemory:     "the call touches no memory that the program can name",
	NoPromise:    "neither is based on a restrict pointer",
	OutOfScope:   "the restrict pointer's scope does not cover both",
	SamePointer:  "both are based on the same restrict pointer",
	EarlierBlock: "the pointer may come from an earlier execution of its block",
	PlainPointer: "a restrict pointer in the unknown scope promises nothing about a plain pointer",
	Unguarded:    "the restrict pointer's scope repeats",
	Untraceable:  "one may be based on anything",
	OpaqueCall:   "one may touch any memory, or synchronise",
	Unassigned:   "one may come before the restrict pointer is assigned",
	Reassigned:   "the restrict pointer may be assigned between them",
	MaybeSame:    "their restrict pointers may be the same object",
	Source:       "one goes through the pointer that the other's restrict pointer was made from",
	Escaped:      "the restrict pointer escapes before the other pointer is obtained",
}

func (r Reason) String() string { return reasonTexts[r] }

// An Answer is a result with its grounds.
type Answer struct {
	Result Result
	Reason Reason
	// Objects holds the restrict pointers that a NoAlias relies on. For a
	// MayAlias it holds the one whose promise fell short, then any other concerned.
	Objects []*Object
	// Blame is the instruction that stands in the way, if one does.
	Blame *ir.Value
}

func may(reason Reason, objects ...*Object) Answer { return Answer{Reason: reason, Objects: objects} }

// A ModRef says what an instruction may do to some memory.
type ModRef struct{ Mod, Ref bool }
