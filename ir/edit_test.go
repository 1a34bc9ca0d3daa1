package ir_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fullrestrict/internal/filetest"
	"fullrestrict/ir"
)

// After any series of edits, a value's uses are exactly the operands that name it.
func TestUseLists(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		f := load(t, "define void @f(i32 %a, i32 %b) {\n  ret void\n}").Func("f")
		values, made := append([]*ir.Value{f.Module.Int(ir.I32, 1)}, f.Params...), 3
		pick := func(from int) *ir.Value { return values[rapid.IntRange(from, len(values)-1).Draw(r, "value")] }
		for range 30 {
			values = append(values, ir.Before(f.Entry().Last()).New(ir.OpAdd, ir.I32, pick(0), pick(0)))
			switch v := pick(made); rapid.IntRange(0, 4).Draw(r, "edit") {
			case 0:
				v.SetArg(1, pick(0))
			case 1:
				v.AddArg(pick(0))
			case 2:
				v.SetArgs(v.Args[1], v.Args[0])
			case 3:
				v.ReplaceUses(pick(0))
			case 4:
				v.Remove()
				values = slices.DeleteFunc(values, func(other *ir.Value) bool { return other == v })
			}
		}
		counts := map[*ir.Value]int{}
		for v := range f.Instrs() {
			for i, arg := range v.Args {
				if counts[arg]++; !arg.IsConst() && !slices.Contains(arg.Uses(), ir.Use{User: v, Index: int32(i)}) {
					r.Fatalf("operand %d of %v is not among its value's uses", i, v)
				}
			}
		}
		for _, v := range values[1:] {
			if len(v.Uses()) != counts[v] {
				r.Fatalf("%v has %d uses, not %d", v, len(v.Uses()), counts[v])
			}
		}
	})
}

func TestRevert(t *testing.T) {
	const text = "define   void @f(ptr noalias %p) { ; as written\n  store i8 0, ptr %p\n  ret void\n}\n"
	m := load(t, text)
	f := m.Func("f")
	f.Params[0].Text = ""
	f.Entry().First().Remove()
	if got := m.String(); got != "define void @f(ptr %p) {\n  ret void\n}\n" {
		t.Errorf("the edits print as\n%s", got)
	}
	if f.Revert(); m.String() != text || f.Params[0].Text != "noalias" {
		t.Errorf("after Revert:\n%s", m)
	}
}

// A fault that a pass makes has no line, so the error shows the instruction.
func TestVerifyAfterEdit(t *testing.T) {
	f := load(t, "define void @f(i32 %a) {\n  ret void\n}").Func("f")
	ir.Before(f.Entry().Last()).New(ir.OpZExt, ir.I8, f.Params[0])
	if err := f.Verify(); err == nil || err.Error() != "in.ll: zext cannot turn i32 into i8: %1 = zext i32 %a to i8 (in @f)" {
		t.Error(err)
	}
}

// Two structs without names must not give two intrinsics one name.
func TestIntrinsicNames(t *testing.T) {
	m := load(t, "%0 = type { i32 }\n%1 = type { i32 }\ndefine void @f(%0* %a, %1* %b) {\n  ret void\n}")
	f := m.Func("f")
	for _, param := range f.Params {
		ir.Before(f.Entry().Last()).ArgGuard(param, param)
	}
	text := load(t, m.String()).String()
	for _, want := range []string{"declare %0* @llvm.noalias.arg.guard.p0s_0s.p0s_0s(", "declare %1* @llvm.noalias.arg.guard.p0s_1s.p0s_1s("} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
}

func TestDebugLocation(t *testing.T) {
	f := load(t, filetest.Files(t, "testdata/stable/debug.ll")["testdata/stable/debug.ll"]).Func("f")
	if got, want := f.Entry().First().Loc().Location(), (ir.Location{File: "café.c", Directory: "/src", Line: 2, Column: 7}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestQuote(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(r, "text"))
		m := load(t, "!named = !{!0}\n!0 = !{"+ir.StringField(text).Text+"}")
		if got := m.Named("named").At(0).Node.At(0).Str(); got != text {
			r.Fatalf("%q comes back as %q", text, got)
		}
	})
}
