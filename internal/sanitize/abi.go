package sanitize

import (
	"fmt"
	"strings"

	"fullrestrict/ir"
)

// This file describes runtime/rsan.h to the compiler. Every argument and
// result of the library is an i64, so that typed and opaque pointers look alike.

// The words of the thread-local Hot.
const (
	hotPromises = iota
	hotVariables
	hotEra
	hotUnseen
	hotCallee
	hotArguments
	hotResults = hotArguments + argumentSlots // a value and an origin for each
	hotWords   = hotResults + 2*resultSlots

	argumentSlots = 16
	resultSlots   = 2
)

// The shape of a Log, and of a pattern.
const (
	logLength  = 512
	logBytes   = 8 * (3 + logLength + 5)
	dimensions = 3
)

// A guard says when a call of the library is worth making. The test is inline.
type guard uint8

const (
	always   guard = iota
	promised       // while a promise is live
	declared       // while a restrict pointer is in scope, assigned or not
)

// An entry is a function of the library.
type entry struct {
	name    string
	arity   int
	returns bool
	guard   guard
	// passes is set if a call that is not made returns its last argument. Otherwise it returns 0.
	passes bool
}

var (
	rtEnter     = entry{name: "enter", arity: 2, returns: true}
	rtEnd       = entry{name: "end", arity: 1}
	rtCaught    = entry{name: "caught", arity: 1, guard: declared}
	rtJumped    = entry{name: "jumped", arity: 1, guard: declared}
	rtCall      = entry{name: "call", arity: 1, returns: true}
	rtRenew     = entry{name: "renew", arity: 2}
	rtDeclare   = entry{name: "declare", arity: 1, returns: true}
	rtDeclareAt = entry{name: "declare_at", arity: 5, returns: true}
	rtAssign    = entry{name: "assign", arity: 2, returns: true}
	rtUnknown   = entry{name: "unknown", arity: 1, returns: true, guard: promised}
	rtEscape    = entry{name: "escape", arity: 1, guard: promised}
	rtStore     = entry{name: "store", arity: 4}
	rtLoad      = entry{name: "load", arity: 2, returns: true, guard: declared}
	rtRead      = entry{name: "read", arity: 4, returns: true, guard: promised, passes: true}
	rtAdopt     = entry{name: "adopt", arity: 1, returns: true, guard: promised, passes: true}
	rtCopy      = entry{name: "copy", arity: 3}
	rtPassed    = entry{name: "passed", arity: 3}
	rtForget    = entry{name: "forget", arity: 2, guard: declared}
	rtVariadic  = entry{name: "variadic", arity: 1, guard: promised}
	rtAccess    = entry{name: "access", arity: 4, guard: promised}
	rtPattern   = entry{name: "pattern", arity: 3 + 2*dimensions}
	rtClash     = entry{name: "clash", arity: 5}
	rtOpen      = entry{name: "open", arity: 2, returns: true, guard: promised}
	rtDrain     = entry{name: "drain", arity: 3}
	rtFresh     = entry{name: "fresh", arity: 2, guard: declared}
	rtDead      = entry{name: "dead", arity: 3}
	rtLength    = entry{name: "length", arity: 4, returns: true, guard: promised}
	rtFree      = entry{name: "free", arity: 4, guard: promised}
	rtDelete    = entry{name: "delete", arity: 3, guard: promised}
)

// An abi adds calls of the library to one module. A call that has a test around
// it goes through a small always-inline function, so no block has to be split.
type abi struct {
	m       *ir.Module
	hot     *ir.Value
	helpers map[string]*ir.Value
}

func newABI(m *ir.Module) *abi {
	hot := m.AddVariable("__rsan_hot", "external thread_local(initialexec) global", m.ArrayOf(hotWords, ir.I64), ", align 8")
	return &abi{m: m, hot: hot, helpers: map[string]*ir.Value{}}
}

func (a *abi) int(n int64) *ir.Value { return a.m.Int(ir.I64, n) }

func (a *abi) bool(b bool) *ir.Value {
	if b {
		return a.int(1)
	}
	return a.int(0)
}

// word returns the address of a word of Hot.
func (a *abi) word(i int) *ir.Value {
	return a.m.Const(a.m.PointerTo(ir.I64),
		fmt.Sprintf("getelementptr inbounds (%s, %s %s, i64 0, i64 %d)", a.hot.Global.Elem, a.hot.Type, a.hot.Text, i))
}

func (a *abi) get(b ir.Builder, i int) *ir.Value    { return b.Load(ir.I64, a.word(i), 8) }
func (a *abi) set(b ir.Builder, i int, v *ir.Value) { b.Store(a.i64(b, v), a.word(i), 8) }

// i64 returns a pointer or an unsigned integer as an i64.
func (a *abi) i64(b ir.Builder, v *ir.Value) *ir.Value {
	switch {
	case v.Type == ir.I64:
		return v
	case v.Type.IsPointer() && v.IsConst():
		return a.m.Const(ir.I64, fmt.Sprintf("ptrtoint (%s %s to i64)", v.Type, v.Text))
	case v.Type.IsPointer():
		return b.New(ir.OpPtrToInt, ir.I64, v)
	case v.Type.Bits > 64:
		return b.New(ir.OpTrunc, ir.I64, v)
	}
	return b.New(ir.OpZExt, ir.I64, v)
}

func (e entry) result() *ir.Type {
	if e.returns {
		return ir.I64
	}
	return ir.Void
}

func (a *abi) declare(e entry) *ir.Func {
	params := make([]*ir.Type, e.arity)
	for i := range params {
		params[i] = ir.I64
	}
	return a.m.Declare("__rsan_"+e.name, a.m.FuncOf(e.result(), false, params...), "nounwind")
}

// callText returns the text of a call of e with the parameters %a0, %a1 and so on, and of that list.
func (a *abi) callText(e entry) (call, params string) {
	list := make([]string, e.arity)
	for i := range list {
		list[i] = fmt.Sprint("i64 %a", i)
	}
	params = strings.Join(list, ", ")
	return fmt.Sprintf("notail call %s @%s(%s)", e.result(), a.declare(e).Name, params), params
}

// call adds a call of the library, behind its guard.
func (a *abi) call(b ir.Builder, e entry, args ...*ir.Value) *ir.Value {
	args = a.all(b, args)
	if e.guard == always {
		call := b.Call(a.declare(e), args...)
		call.Flags = "notail" // a report shows the caller's frame
		return call
	}
	return a.helper(b, e.name, e.result(), args, func() (string, string) {
		call, params := a.callText(e)
		taken, skipped := call+"\n  ret void", "ret void"
		if e.returns {
			taken, skipped = "%r = "+call+"\n  ret i64 %r", "ret i64 0"
		}
		if e.passes {
			skipped = fmt.Sprint("ret i64 %a", e.arity-1)
		}
		word := hotPromises
		if e.guard == declared {
			word = hotVariables
		}
		return params, "%live = load i64, PTR " + a.word(word).Text + "\n  " + when("icmp ne i64 %live, 0", taken, skipped)
	})
}

func (a *abi) all(b ir.Builder, args []*ir.Value) []*ir.Value {
	words := make([]*ir.Value, len(args))
	for i, arg := range args {
		words[i] = a.i64(b, arg)
	}
	return words
}

func when(test, then, otherwise string) string {
	return fmt.Sprintf("%%test = %s\n  br i1 %%test, label %%then, label %%else\nthen:\n  %s\nelse:\n  %s", test, then, otherwise)
}

// helper adds an always-inline call of a function, which it defines at the
// first. In the definition's parameters and body, PTR is a pointer to i64.
func (a *abi) helper(b ir.Builder, name string, result *ir.Type, args []*ir.Value, define func() (params, body string)) *ir.Value {
	f := a.helpers[name]
	if f == nil {
		types := make([]*ir.Type, len(args))
		for i, arg := range args {
			types[i] = arg.Type
		}
		f = a.m.Const(a.m.PointerTo(a.m.FuncOf(result, false, types...)), "@rsan."+name)
		a.helpers[name] = f
		params, body := define()
		text := fmt.Sprintf("define internal %s %s(%s) nounwind {\n  %s\n}", result, f.Text, params, body)
		a.m.AddText(strings.ReplaceAll(text, "PTR", a.m.PointerTo(ir.I64).String()))
	}
	call := b.CallValue(result, f, args...)
	if !a.m.Attrs(b.Block.Func.Attrs).Has("optnone") { // there it would only swell the stack frame
		call.Call.Attrs = "alwaysinline"
	}
	return call
}

// notYet is what the cache of once holds before the call.
const notYet = -1

// once is call for a result that stays the same: it is kept in an alloca.
func (a *abi) once(b ir.Builder, cache *ir.Value, e entry, args ...*ir.Value) *ir.Value {
	return a.helper(b, e.name+".once", ir.I64, append(a.all(b, args), cache), func() (string, string) {
		call, params := a.callText(e)
		return params + ", PTR %cache", "%known = load i64, PTR %cache\n  " +
			when(fmt.Sprint("icmp eq i64 %known, ", notYet), "%r = "+call+"\n  store i64 %r, PTR %cache\n  ret i64 %r", "ret i64 %known")
	})
}

// trusted returns origin if the two words agree, and otherwise an unknown origin.
func (a *abi) trusted(b ir.Builder, x, y, origin *ir.Value, anything bool) *ir.Value {
	return a.helper(b, "trusted", ir.I64, a.all(b, []*ir.Value{a.bool(anything), x, y, origin}), func() (string, string) {
		call, params := a.callText(rtUnknown)
		return params + ", i64 %x, i64 %y, i64 %origin", "%live = load i64, PTR " + a.word(hotPromises).Text + `
  %idle = icmp eq i64 %live, 0
  %same = icmp eq i64 %x, %y
  %known = select i1 %same, i64 %origin, i64 0
  ` + when("or i1 %idle, %same", "ret i64 %known", "%r = "+call+"\n  ret i64 %r")
	})
}

// logged adds a call of a helper whose body runs if a loop's logs, %a0, are open.
func (a *abi) logged(b ir.Builder, name, params string, body func() string, args ...*ir.Value) {
	a.helper(b, name, ir.Void, args, func() (string, string) {
		return params, when("icmp ne i64 %a0, 0", body()+"\n  ret void", "ret void")
	})
}

const logField = `%at = add i64 %a0, %offset
  %field = inttoptr i64 %at to PTR
  `

// setLogOrigin sets the origin of the addresses in a log.
func (a *abi) setLogOrigin(b ir.Builder, logs *ir.Value, index int, origin *ir.Value) {
	a.logged(b, "log.origin", "i64 %a0, i64 %offset, i64 %origin", func() string {
		return logField + "store i64 %origin, PTR %field"
	}, logs, a.int(int64(index*logBytes+8)), origin)
}

// appendLog adds an address to a log.
func (a *abi) appendLog(b ir.Builder, logs *ir.Value, index int, address *ir.Value) {
	a.logged(b, "log.append", "i64 %a0, i64 %offset, i64 %address", func() string {
		return logField + `%next = load i64, PTR %field
  %slot = inttoptr i64 %next to PTR
  store i64 %address, PTR %slot
  %after = add i64 %next, 8
  store i64 %after, PTR %field`
	}, logs, a.int(int64(index*logBytes)), a.i64(b, address))
}

// tickLogs starts an iteration, and empties the logs if one of them might be full.
// The alloca fuel counts the iterations that are left.
func (a *abi) tickLogs(b ir.Builder, logs *ir.Value, count int, fuel *ir.Value) {
	a.logged(b, "log.tick", "i64 %a0, i64 %a1, i64 %a2, PTR %fuel", func() string {
		call, _ := a.callText(rtDrain)
		return fmt.Sprintf(`%%had = load i64, PTR %%fuel
  %%left = sub i64 %%had, 1
  store i64 %%left, PTR %%fuel
  %%empty = icmp eq i64 %%left, 0
  br i1 %%empty, label %%drain, label %%else
drain:
  %s cold
  store i64 %d, PTR %%fuel`, call, logLength)
	}, logs, a.int(int64(count)), a.bool(false), fuel)
}

// closeLogs checks what is left in the logs of a loop that has ended.
func (a *abi) closeLogs(b ir.Builder, logs *ir.Value, count int) {
	a.logged(b, "log.close", "i64 %a0, i64 %a1, i64 %a2", func() string {
		call, _ := a.callText(rtDrain)
		return call
	}, logs, a.int(int64(count)), a.bool(true))
}

// endVariable ends the variable whose handle is in a slot, if there is one, and clears the slot.
func (a *abi) endVariable(b ir.Builder, slot *ir.Value) {
	a.helper(b, "end", ir.Void, []*ir.Value{slot}, func() (string, string) {
		call, _ := a.callText(rtEnd)
		return "PTR %slot", "%a0 = load i64, PTR %slot\n  store i64 0, PTR %slot\n  " + when("icmp ne i64 %a0, 0", call+"\n  ret void", "ret void")
	})
}

// compareRanges reports a Clash if two ranges, each given by its start and its end, overlap.
func (a *abi) compareRanges(b ir.Builder, clash, low1, high1, low2, high2 *ir.Value) {
	a.helper(b, "compare", ir.Void, []*ir.Value{clash, low1, high1, low2, high2}, func() (string, string) {
		call, params := a.callText(rtClash)
		return params, "%x = icmp ult i64 %a1, %a4\n  %y = icmp ult i64 %a3, %a2\n  " + when("and i1 %x, %y", call+" cold\n  ret void", "ret void")
	})
}
