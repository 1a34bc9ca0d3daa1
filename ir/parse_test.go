package ir_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fullrestrict/internal/filetest"
	"fullrestrict/ir"
)

// check parses and verifies all of a text.
func check(text string) (*ir.Module, error) {
	m, err := ir.ParseString("in.ll", text)
	if err == nil {
		err = m.Load()
	}
	if err == nil {
		err = m.Verify()
	}
	return m, err
}

func load(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := check(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestPrint(t *testing.T) {
	filetest.Run(t, "testdata/print/*.ll", func(t *testing.T, _, input string) string {
		return filetest.WithoutComments(load(t, input).String())
	})
}

func TestStable(t *testing.T) {
	for path, text := range filetest.Files(t, "testdata/stable/*.ll") {
		for name, saved := range map[string]string{
			"as it is": text,
			"CRLF":     strings.ReplaceAll(text, "\n", "\r\n"),
			"CR":       strings.ReplaceAll(text, "\n", "\r"),
			"BOM":      "\uFEFF" + text,
			"no end":   strings.TrimSpace(text),
		} {
			if diff := cmp.Diff(text, load(t, saved).String()); diff != "" {
				t.Errorf("%s, %s:\n%s", path, name, diff)
			}
		}
	}
}

// Each function of these files has one fault, and a comment on its line.
func TestFaultsInFunctions(t *testing.T) {
	for path, text := range filetest.Files(t, "testdata/faults/*.ll") {
		m, err := ir.ParseString(path, text)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range m.Funcs {
			if !f.Defined() {
				continue
			}
			if err = f.Load(); err == nil {
				err = f.Verify()
			}
			fault, ok := errors.AsType[*ir.Error](err)
			if !ok {
				t.Errorf("%s: @%s gives %v", path, f.Name, err)
			} else if _, want, ok := strings.Cut(fault.Source, "; error: "); !ok || !strings.Contains(fault.Message, want) {
				t.Errorf("%v\nis not what its line expects:\n%s", fault, fault.Source)
			}
		}
	}
}

func TestFaultsAtTopLevel(t *testing.T) {
	for text, want := range map[string]string{
		"\x7fELF\x02":                            `1:1: unexpected character "\x7f"`,
		"\xFF\xFE;\x00":                          `1:1: the file is in UTF-16: save it as UTF-8`,
		"declare\u00A0void @f()":                 `1:8: unexpected character "\u00a0"`,
		"int main() {}":                          `1:1: expected a definition or a declaration, found "int"`,
		"\r\n\r\n@g = global i32":                `3:16: expected a value of type i32, found the end of the file`,
		"define void @f() {\n  ret void\n":       `1:18: this { is not closed`,
		"define void @f() {\n}":                  `2:1: expected an instruction, found "}"`,
		`@g = global [1 x i8] c"a`:               `1:23: the string is not closed`,
		"@g = global ptr @h":                     `1:17: @h is never defined`,
		"@g = global i8 0\n@\"g\" = global i8 0": `2:1: @g is defined twice`,
		"!0 = !{!1}":                             `1:8: undefined metadata !1`,
		"!0 = !DIDerivedType(baseType: !1)\n!1 = !DIDerivedType(baseType: !0)": `1:6: following baseType leads from this node back to itself`,
		"!0 = !DILocation(inlinedAt: !DILocation(inlinedAt: !0))":              `1:6: following inlinedAt leads from this node back to itself`,
		"!0 = !{}\n!0 = !{}":                               `2:1: !0 is defined twice`,
		"%a = type { %b }\n%b = type { %a }":               `1:1: %a holds itself, or is nested more than 1000 deep`,
		"%a = type [2 x %a]":                               `1:1: %a is used before its definition, so it must be a struct`,
		"attributes #0 = { #0 #0 }":                        `1:19: expected '}', found "#0"`,
		"@g = global i9999999 0":                           `1:13: expected a type, found "i9999999"`,
		"declare void @f() prefix i8 @g\n@g = global i8 0": `1:29: @g has type i8*, not i8`,
	} {
		if _, err := check(text); err == nil || err.Error() != "in.ll:"+want {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestEmptyModule(t *testing.T) {
	for text, want := range map[string]string{"": "", "\uFEFF": "", "; nothing": "; nothing\n"} {
		if got := load(t, text).String(); got != want {
			t.Errorf("%q prints as %q", text, got)
		}
	}
}

// A file that is cut short within a function never passes for a whole one.
func TestTruncated(t *testing.T) {
	for path, text := range filetest.Files(t, "testdata/stable/*.ll") {
		for _, f := range load(t, text).Funcs {
			start := strings.Index(text, f.Source())
			for n := 1; f.Defined() && n < len(f.Source()); n++ {
				if _, err := check(text[:start+n]); err == nil {
					t.Fatalf("%s passes when cut after %d bytes", path, start+n)
				}
			}
		}
	}
}

func TestNestingLimit(t *testing.T) {
	nest := func(open, inner, close string, n int) string {
		return strings.Repeat(open, n) + inner + strings.Repeat(close, n)
	}
	for name, module := range map[string]func(n int) string{
		"arrays":      func(n int) string { return "@g = external global " + nest("[1 x ", "i8", "]", n) },
		"pointers":    func(n int) string { return "@g = external global " + nest("", "i8", "*", n) },
		"expressions": func(n int) string { return "@g = global ptr " + nest("getelementptr (i8, ptr ", "@g", ", i8 1)", n) },
		"metadata":    func(n int) string { return "!0 = " + nest("!{", "", "}", n) },
		"structs":     func(n int) string { return chain(n, "%%s%[1]d = type { %%s%[2]d }\n") },
	} {
		if _, err := check(module(ir.MaxNesting - 5)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for _, n := range []int{ir.MaxNesting + 5, 100 * ir.MaxNesting} {
			if _, err := check(module(n)); err == nil || !strings.Contains(err.Error(), "nested more than 1000 deep") {
				t.Errorf("%s, %d deep: %v", name, n, err)
			}
		}
	}
}

// chain defines the types %s1 to %sn, each from the one before.
func chain(n int, format string) string {
	var text strings.Builder
	text.WriteString("%s0 = type { i8 }\n")
	for i := range n {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

// Short texts that stand for types with 2^100 parts must not be written or walked out.
func TestTypesThatDouble(t *testing.T) {
	m := load(t, chain(100, "%%s%[1]d = type { %%s%[2]d, %%s%[2]d }\n")+"define void @f() {\n  %a = alloca %s100\n  ret void\n}")
	if huge := m.Func("f").Entry().First().Elem; huge.HoldsPointer() || m.Layout.Sized(huge) {
		t.Errorf("2^100 bytes hold a pointer, or have a size")
	}
	if _, err := check(chain(100, "%%s%[1]d = type [1 x { %%s%[2]d, %%s%[2]d }]\n")); err == nil || !strings.Contains(err.Error(), "at most 256 bytes") {
		t.Errorf("names for arrays: %v", err)
	}
	wide := "{" + strings.Repeat("i8, ", 100_000) + "i8}" + strings.Repeat("*", 900)
	if _, err := check("@g = external global " + wide); err == nil || !strings.Contains(err.Error(), "types are too large") {
		t.Errorf("pointers to a wide struct: %v", err)
	}
}

// FuzzModule checks that no text causes a panic, and that what passes prints as a text that prints as itself.
func FuzzModule(f *testing.F) {
	for _, text := range filetest.Inputs(f, "testdata/[ps]*/*.ll") {
		f.Add(text, []byte{})
	}
	for _, seed := range filetest.Seeds(f, "testdata/*/*.ll") {
		f.Add(seed, []byte{4, 0, 8, 0, 17})
	}
	f.Fuzz(func(t *testing.T, text string, edits []byte) {
		m, err := check(filetest.Mutate(text, edits))
		if err != nil {
			if fault, ok := errors.AsType[*ir.Error](err); !ok || fault.Line == 0 || fault.Column > len(fault.Source)+1 {
				t.Fatalf("an error without a place: %#v", err)
			}
			return
		}
		printed := m.String()
		if diff := cmp.Diff(printed, load(t, printed).String()); diff != "" {
			t.Fatalf("the second print differs:\n%s", diff)
		}
		for _, f := range m.Funcs {
			if f.Defined() {
				inspect(f)
				f.Revert()
			}
		}
	})
}

// inspect asks what a pass may ask of a function that has been verified.
func inspect(f *ir.Func) {
	m, cfg := f.Module, ir.NewCFG(f)
	cfg.Loops()
	cfg.Frontiers()
	f.Attributes()
	for v := range f.Instrs() {
		cfg.InCycle(v.Block)
		m.Layout.Size(v.StripCasts().Type)
		v.Loc().Location()
		v.IsVolatile()
		switch {
		case v.IsRestrict():
			_, _, _ = v.ObjID(), v.Decl(), v.Scope().Domain()
		case v.IsLifetime():
			v.Marked().StripCasts()
		case v.Op == ir.OpGEP:
			m.Layout.ConstantOffset(v)
		case v.Op.IsCall():
			m.MayUnwind(v)
			for i := range v.CallArgs() {
				m.AttrType(m.ArgAttrs(v, i), "byval")
			}
		}
	}
}
