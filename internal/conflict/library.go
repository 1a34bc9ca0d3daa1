package conflict

// This file knows the functions of the C library whose parameters are restrict.

import (
	"regexp"
	"strings"

	"fullrestrict/alias"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

// A signature says which arguments of a function that writes through its first are what. Zero stands for none.
type signature struct{ source, limit, format int }

var library = map[string]signature{
	"strcpy": {source: 1}, "stpcpy": {source: 1}, "strcat": {source: 1},
	"strncpy": {source: 1, limit: 2}, "stpncpy": {source: 1, limit: 2}, "strncat": {source: 1, limit: 2},
	"sprintf": {format: 1}, "snprintf": {limit: 1, format: 2},
	"__sprintf_chk": {format: 3}, "__snprintf_chk": {limit: 1, format: 4},
}

// copies reports whether v calls such a function.
func copies(v *ir.Value) bool {
	callee := v.CalledFunc()
	if callee == nil || callee.Defined() {
		return false
	}
	s, known := library[callee.Name]
	return v.Intrinsic() == ir.MemCpy || known && max(s.source, s.limit, s.format) < len(v.CallArgs())
}

// libraryName returns what the source calls such a function.
func libraryName(callee *ir.Func) string {
	return strings.TrimSuffix(strings.TrimPrefix(naming.Plain(callee.Name), "__"), "_chk")
}

// copy checks the operands of a library call.
func (w *walk) copy(v *ir.Value) {
	if to := w.of(v.Args[0], 0); to.term != 0 && w.overlaps(v, to) {
		w.findings = append(w.findings, finding{first: alias.Access{Instr: v}, second: alias.Access{Instr: v}})
	}
}

func (w *walk) overlaps(v *ir.Value, to value) bool {
	// Clang also uses memcpy to assign a struct, perhaps to itself, so an exact overlap is no fault there.
	if v.Intrinsic() == ir.MemCpy {
		from, length := w.of(v.Args[1], 0), w.of(v.Args[2], 0)
		distance := max(to.offset-from.offset, from.offset-to.offset)
		return from.term == to.term && length.term == 0 && 0 < distance && distance < length.offset
	}
	s := library[v.CalledFunc().Name]
	if limit := w.of(v.Args[s.limit], 0); s.limit != 0 && (limit.term != 0 || limit.offset == 0) {
		return false
	}
	sources := []int{s.source}
	if s.format != 0 {
		sources = stringArguments(literal(v.Block.Func.Module, v.Args[s.format]), s.format+1)
	}
	for _, i := range sources {
		if i < len(v.CallArgs()) && w.of(v.Args[i], 0) == to {
			return true
		}
	}
	return false
}

// literal returns the text of the string constant that starts at an address, or "".
func literal(m *ir.Module, addr *ir.Value) string {
	for addr.Op == ir.OpGEP {
		if offset, known := m.Layout.ConstantOffset(addr); !known || offset != 0 {
			return ""
		}
		addr = addr.Args[0]
	}
	if addr.Op != ir.OpGlobal || !addr.Global.Is("constant") {
		return ""
	}
	line, _, _ := strings.Cut(m.Source()[addr.Global.Pos:], "\n")
	_, text, _ := strings.Cut(line, ` c"`)
	text, _, _ = strings.Cut(text, `"`)
	text, _, _ = strings.Cut(text, `\00`)
	return text
}

// stringArguments returns the arguments that a format surely reads as strings, given the number of its first.
func stringArguments(format string, next int) (found []int) {
	conversion := regexp.MustCompile(`%[-+ #0']*(\*|\d*)(\.\*|\.\d*)?[hlLjzt]*(.)`)
	for _, match := range conversion.FindAllStringSubmatch(format, -1) {
		width, precision, verb := match[1], match[2], match[3]
		next += strings.Count(width+precision, "*")
		switch {
		case verb == "%" || verb == "m":
			continue
		case !strings.Contains("diouxXeEfFgGaAcspn", verb): // such as a numbered argument
			return found
		case verb == "s" && precision == "":
			found = append(found, next)
		}
		next++
	}
	return found
}
