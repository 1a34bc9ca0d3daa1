package ir_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/ir"
)

// Sizes and alignments equal those that LLVM folds, on targets that differ in them.
func TestLayout(t *testing.T) {
	opt, err := clangtest.Newest(t).Tool("opt")
	if err != nil {
		t.Fatal(err)
	}
	types := []string{
		"i1", "i24", "i64", "i65", "i128", "half", "double", "x86_fp80", "fp128", "ptr", "ptr addrspace(270)",
		"<3 x i1>", "<3 x float>", "<2 x ptr>", "<8 x double>", "[3 x i24]", "[0 x i64]", "{}",
		"{ i8, i64, i8 }", "<{ i8, i64 }>", "{ i8, <{ i16, i8 }>, [2 x { double, i8 }] }",
	}
	for _, layout := range []string{
		"", "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128", "e-m:e-p:32:32-f64:32:64-f80:32-n8:16:32-S128",
		"E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16", "e-p:16:8-i16:8-i32:8-i64:8-f64:8-a:8", "e-p:32:32-a:32:32",
	} {
		var text strings.Builder
		fmt.Fprintf(&text, "target datalayout = %q\n", layout)
		for i, typ := range types {
			fmt.Fprintf(&text, "@size%d = global ptr getelementptr (%s, ptr null, i32 1)\n", i, typ)
			fmt.Fprintf(&text, "@align%d = global ptr getelementptr ({ i8, %s }, ptr null, i32 0, i32 1)\n@g%d = external global %[2]s\n", i, typ, i)
		}
		cmd := exec.Command(opt, "-S", "-passes=globalopt")
		cmd.Stdin = strings.NewReader(text.String())
		folded, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, folded)
		}
		m := load(t, text.String())
		for i, typ := range types {
			elem := m.Global(fmt.Sprint("g", i)).Elem
			for name, got := range map[string]int64{"size": m.Layout.Size(elem), "align": m.Layout.Offset(m.StructOf(false, ir.I8, elem), 1)} {
				line := regexp.MustCompile(fmt.Sprintf(`@%s%d = .*`, name, i)).FindString(string(folded))
				if !strings.Contains(line, fmt.Sprintf(" %d to ptr)", got)) && (got != 0 || !strings.HasSuffix(line, "ptr null")) {
					t.Errorf("%q: %s has %s %d, but LLVM says %s", layout, typ, name, got, line)
				}
			}
		}
	}
}
