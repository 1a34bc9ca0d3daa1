package sanitize

import (
	"slices"
	"strings"

	"fullrestrict/ir"
)

// A measure says how many bytes a library function touches. The first five are
// worked out by __rsan_length in runtime/libc.c.
type measure int64

const (
	wholeString  measure = iota // a string and its NUL
	stringUpTo                  // the same, but at most count bytes
	commonPrefix                // two strings up to their first difference, and at most count bytes
	upToResult                  // up to the result, or count bytes if that is null
	pastResult                  // up to the result, or the whole string if that is null
	counted                     // count bytes
	returned                    // as many bytes as the result says, or as many items of count bytes
)

// An effect is one access of a library function.
type effect struct {
	arg     int // the pointer
	write   bool
	measure measure
	of      int // the string that is measured
	// appends is set if the access ends where the string at arg ends after the call.
	appends bool
}

// A libraryFunc describes a function of the C or C++ library.
type libraryFunc struct {
	// params has a p for each leading parameter that must be a pointer, and an i for an integer.
	params       string
	count        int // the parameter that bounds the accesses, or 0
	effects      []effect
	returnsFirst bool // the result is based on the first argument
	copies       bool // it moves pointers like memmove
	frees        bool
	deletes      bool  // like frees, but the block may not be malloc's
	allocates    []int // the parameters whose product is the size of the result
}

func (f *libraryFunc) writes() bool {
	return slices.ContainsFunc(f.effects, func(e effect) bool { return e.write })
}

var library = func() map[string]*libraryFunc {
	copyEffects := []effect{{arg: 1, measure: counted}, {write: true, measure: counted}}
	compare := []effect{{measure: commonPrefix}, {arg: 1, measure: commonPrefix}}
	table := map[string]*libraryFunc{}
	for names, f := range map[string]*libraryFunc{
		"memcpy memmove mempcpy": {params: "ppi", count: 2, effects: copyEffects, returnsFirst: true, copies: true},
		"memset":                 {params: "pii", count: 2, effects: copyEffects[1:], returnsFirst: true},
		"bzero explicit_bzero":   {params: "pi", count: 1, effects: copyEffects[1:]},
		"memcmp bcmp":            {params: "ppi", count: 2, effects: []effect{{measure: counted}, {arg: 1, measure: counted}}},
		"memchr":                 {params: "pii", count: 2, effects: []effect{{measure: upToResult}}, returnsFirst: true},
		"strlen puts fputs":      {params: "p", effects: []effect{{}}},
		"strnlen":                {params: "pi", count: 1, effects: []effect{{measure: stringUpTo}}},
		"strcmp":                 {params: "pp", effects: compare},
		"strncmp":                {params: "ppi", count: 2, effects: compare},
		"strchr strchrnul":       {params: "pi", effects: []effect{{measure: pastResult}}, returnsFirst: true},
		"strrchr":                {params: "pi", effects: []effect{{}}, returnsFirst: true},
		"strstr strpbrk":         {params: "pp", effects: []effect{{measure: pastResult}, {arg: 1, of: 1}}, returnsFirst: true},
		"strcpy stpcpy":          {params: "pp", effects: []effect{{arg: 1, of: 1}, {write: true}}, returnsFirst: true},
		"strncpy stpncpy": {params: "ppi", count: 2, returnsFirst: true,
			effects: []effect{{arg: 1, of: 1, measure: stringUpTo}, {write: true, measure: counted}}},
		"strcat": {params: "pp", returnsFirst: true, effects: []effect{{}, {arg: 1, of: 1}, {write: true, of: 1, appends: true}}},
		"strncat": {params: "ppi", count: 2, returnsFirst: true,
			effects: []effect{{}, {arg: 1, of: 1, measure: stringUpTo}, {write: true, of: 1, measure: stringUpTo, appends: true}}},
		"strdup":  {params: "p", effects: []effect{{}}, allocates: []int{}},
		"strndup": {params: "pi", count: 1, effects: []effect{{measure: stringUpTo}}, allocates: []int{}},
		"fread":   {params: "piip", count: 1, effects: []effect{{write: true, measure: returned}}},
		"fwrite":  {params: "piip", count: 1, effects: []effect{{measure: returned}}},

		"malloc _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwmSt11align_val_t _ZnamSt11align_val_t": {params: "i", allocates: []int{0}},
		"calloc":                 {params: "ii", allocates: []int{0, 1}},
		"aligned_alloc memalign": {params: "ii", allocates: []int{1}},
		"realloc":                {params: "pi", frees: true, allocates: []int{1}},
		"reallocarray":           {params: "pii", frees: true, allocates: []int{1, 2}},
		"free":                   {params: "p", frees: true},
		"munmap _ZdlPvm _ZdaPvm _ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t": {params: "pi", count: 1, frees: true},
		"_ZdlPv _ZdaPv _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t":            {params: "p", deletes: true},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = f
		}
	}
	return table
}()

// isWrapper reports whether f is an inline stand-in for an external function, as _FORTIFY_SOURCE defines them.
func isWrapper(f *ir.Func) bool {
	return strings.HasSuffix(f.Name, ".inline") || f.Is("available_externally")
}

// libraryName returns the name under which a call may stand in the library.
func libraryName(call *ir.Value) string {
	if call.IsMemIntrinsic() {
		return strings.TrimPrefix(call.Intrinsic().String(), "llvm.")
	}
	f := call.CalledFunc()
	if f == nil {
		return ""
	}
	name := strings.TrimSuffix(f.Name, ".inline")
	if f.Defined() && !isWrapper(f) && !strings.HasPrefix(name, "_Z") {
		return ""
	}
	if inner, ok := strings.CutSuffix(name, "_chk"); ok && inner != "__fread" {
		return strings.TrimPrefix(inner, "__")
	}
	return name
}

// libraryCall returns the description of the function that a call calls, or nil.
func (p *program) libraryCall(call *ir.Value) *libraryFunc {
	if !call.Op.IsCall() || call.HasFlag("musttail") {
		return nil
	}
	lib := library[libraryName(call)]
	if lib == nil || len(call.CallArgs()) < len(lib.params) {
		return nil
	}
	for i, kind := range lib.params {
		if t := call.Args[i].Type; t.AddrSpace != 0 || t.Kind != map[rune]ir.Kind{'p': ir.KindPointer, 'i': ir.KindInt}[kind] {
			return nil
		}
	}
	for _, e := range lib.effects {
		if (e.measure == upToResult || e.measure == pastResult) && !call.Type.IsPointer() || e.measure == returned && call.Type != ir.I64 {
			return nil
		}
	}
	if lib.allocates != nil && !call.Type.IsPointer() {
		return nil
	}
	return lib
}

// reportedName returns what a report calls the library function that makes an access.
func reportedName(call *ir.Value) string {
	name := libraryName(call)
	if call.IsIntrinsic() && call.Args[2].IsConst() {
		return "" // it may be the copy of a struct
	} else if strings.HasPrefix(name, "_Zd") {
		return "operator delete"
	}
	return name
}

// fixedEffects returns the function that v calls if it touches a constant number
// of bytes, and so is checked like loads and stores. Otherwise it returns nil.
func (p *program) fixedEffects(v *ir.Value) *libraryFunc {
	lib := p.libraryCall(v)
	if lib == nil || len(lib.effects) == 0 || lib.effects[0].measure != counted {
		return nil
	}
	if count := v.Args[lib.count]; count.Op != ir.OpInt || count.Int < 0 || count.Int >= maxAccess {
		return nil
	}
	return lib
}

// movesPointers reports whether a library call may copy a pointer.
func (p *program) movesPointers(call *ir.Value, lib *libraryFunc) bool {
	return lib.copies && (p.fixedEffects(call) == nil || call.Args[lib.count].Int >= 8)
}

// checkLibraryCall checks what a library function touches: before the call
// where the arguments say it, and otherwise after.
func (fn *function) checkLibraryCall(call *ir.Value, lib *libraryFunc) {
	count := fn.int(-1)
	if lib.count > 0 {
		count = fn.i64(ir.Before(call), call.Args[lib.count])
	}
	name, after, fixed := reportedName(call), fn.after(call), fn.fixedEffects(call) != nil
	for _, e := range lib.effects {
		pointer := call.Args[e.arg]
		if fixed || fn.private[fn.root(pointer)] {
			continue
		}
		s, origin := fn.accessSite(call, pointer, e.write), fn.origin(pointer)
		s.name = name
		b, size := after, count
		switch e.measure {
		case counted:
			b = ir.Before(call)
		case returned:
			size = b.New(ir.OpMul, ir.I64, call, count)
		case upToResult, pastResult:
			size = fn.call(b, rtLength, fn.int(int64(e.measure)), pointer, call, count)
		case commonPrefix:
			size = fn.call(b, rtLength, fn.int(int64(e.measure)), call.Args[0], call.Args[1], count)
		default:
			size = fn.call(b, rtLength, fn.int(int64(e.measure)), call.Args[e.of], fn.int(0), count)
		}
		if e.appends {
			end := b.New(ir.OpAdd, ir.I64, fn.i64(b, pointer), fn.call(b, rtLength, fn.int(int64(wholeString)), pointer, fn.int(0), count))
			pointer = b.New(ir.OpSub, ir.I64, end, size)
		}
		fn.call(b, rtAccess, fn.site(s), origin, pointer, size)
	}
	if fn.movesPointers(call, lib) {
		fn.call(ir.Before(call), rtCopy, call.Args[0], call.Args[1], count)
	}
	if lib.frees || lib.deletes {
		s, origin := fn.accessSite(call, call.Args[0], true), fn.origin(call.Args[0])
		s.name, s.flags = name, s.flags|siteFree
		if lib.deletes {
			fn.call(ir.Before(call), rtDelete, fn.site(s), origin, call.Args[0])
		} else {
			fn.call(ir.Before(call), rtFree, fn.site(s), origin, call.Args[0], count)
		}
	}
	if len(lib.allocates) > 0 {
		size := after.New(ir.OpZExt, ir.I64, after.ICmp("ne", call, fn.m.Zero(call.Type)))
		for _, i := range lib.allocates {
			size = after.New(ir.OpMul, ir.I64, size, fn.i64(after, call.Args[i]))
		}
		fn.call(after, rtFresh, call, size)
	}
}
