package pass

// Lint reports uses of lifetime markers that have no meaning, and changes nothing.
//
// An alloca that any llvm.lifetime.start names begins dead, and any other begins
// alive. A start makes it alive and an end makes it dead, whatever it was before.
// One forward walk finds, for each point, the allocas that are alive on some path
// to it. A start of one of those is a second start, and an access to any other is
// dead on every path.
//
// A marker on some other pointer is a finding too. The allocas that it may mean
// are then left alone, since nothing can be said of when they live.

import (
	"math/big"

	"fullrestrict/ir"
)

// A Finding is a fault in a function that is still valid IR.
type Finding struct {
	At      *ir.Value
	Message string
}

// lintModule looks at every function, also those that other passes leave alone.
func lintModule(u *unit) error {
	for i := 0; u.Report != nil && i < len(u.m.Funcs); i++ {
		for _, finding := range Lint(u.m.Funcs[i]) {
			u.Report(finding)
		}
	}
	return nil
}

// Lint returns the faults in the lifetimes of a verified function, in the order of its text.
func Lint(f *ir.Func) []Finding {
	l := &linter{bits: map[*ir.Value]int{}, started: map[*ir.Value]bool{}, messages: map[*ir.Value]string{}, f: f}
	l.track()
	if len(l.bits) > 0 {
		cfg := ir.NewCFG(f)
		alive := make([]big.Int, f.NumBlocks()) // on entry to each block
		var now, joined big.Int
		for changed := true; changed; {
			changed = false
			for _, b := range cfg.Order {
				l.walk(b, now.Set(&alive[b.ID]), false)
				for _, succ := range b.Succs() {
					if joined.Or(&alive[succ.ID], &now).Cmp(&alive[succ.ID]) != 0 {
						alive[succ.ID].Set(&joined)
						changed = changed || cfg.Index(succ) <= cfg.Index(b)
					}
				}
			}
		}
		for _, b := range cfg.Order {
			l.walk(b, &alive[b.ID], true)
		}
	}
	var findings []Finding
	for v := range f.Instrs() {
		if message, ok := l.messages[v]; ok {
			findings = append(findings, Finding{v, message})
		}
	}
	return findings
}

type linter struct {
	f        *ir.Func
	printer  *ir.Printer
	bits     map[*ir.Value]int // of the allocas that are followed
	started  map[*ir.Value]bool
	messages map[*ir.Value]string
}

func (l *linter) name(v *ir.Value) string {
	if l.printer == nil {
		l.printer = ir.NewPrinter(l.f)
	}
	return l.printer.Operand(v)
}

// track numbers the allocas that have markers, and reports the markers on anything else.
func (l *linter) track() {
	var stray []*ir.Value
	for v := range l.f.Instrs() {
		if !v.IsLifetime() {
			continue
		}
		slot := v.Marked().StripCasts()
		if slot.Op != ir.OpAlloca {
			l.messages[v] = "a lifetime marker on " + l.name(v.Marked()) + ", which is neither an alloca nor a bitcast of one"
			stray = append(stray, slot)
			continue
		}
		if _, known := l.bits[slot]; !known {
			l.bits[slot] = len(l.bits)
		}
		l.started[slot] = l.started[slot] || v.Intrinsic() == ir.LifetimeStart
	}
	for seen := map[*ir.Value]bool{}; len(stray) > 0; stray = stray[1:] {
		if v := stray[0]; !seen[v] && (v.Op == ir.OpPhi || v.Op == ir.OpSelect || offsetOf(v) != nil) {
			seen[v], stray = true, append(stray, v.Args...)
		} else {
			delete(l.bits, v)
		}
	}
}

// offsetOf returns the pointer into the same object that v is computed from, or nil.
func offsetOf(v *ir.Value) *ir.Value {
	if v.Op == ir.OpGEP || v.Op == ir.OpBitcast || v.Op == ir.OpAddrSpaceCast || v.Intrinsic().IsDialect() && v.Intrinsic() != ir.NoAliasDecl {
		return v.Args[0]
	}
	return nil
}

// walk takes the set of allocas that may be alive from the start of a block to its end.
func (l *linter) walk(b *ir.Block, alive *big.Int, report bool) {
	for v := range b.Instrs() {
		slot, lives := v, !l.started[v]
		if v.IsLifetime() {
			slot, lives = v.Marked().StripCasts(), v.Intrinsic() == ir.LifetimeStart
		}
		bit, followed := l.bits[slot]
		switch {
		case !followed:
			if report {
				l.access(v, alive)
			}
		case !lives:
			alive.SetBit(alive, bit, 0)
		case report && v != slot && alive.Bit(bit) == 1:
			l.messages[v] = "the lifetime of " + l.name(slot) + " starts twice on a path with no end between"
		default:
			alive.SetBit(alive, bit, 1)
		}
	}
}

func (l *linter) access(v *ir.Value, alive *big.Int) {
	addrs := []*ir.Value{v.Addr()}
	switch {
	case v.IsMemIntrinsic() && v.Args[2].Op == ir.OpInt && v.Args[2].Int != 0:
		addrs = v.Args[:2]
	case addrs[0] == nil:
		return
	}
	for _, addr := range addrs {
		for offsetOf(addr) != nil {
			addr = offsetOf(addr)
		}
		if bit, followed := l.bits[addr]; followed && alive.Bit(bit) == 0 {
			l.messages[v] = l.name(addr) + " is dead on every path to this access"
		}
	}
}
