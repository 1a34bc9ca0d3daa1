package pass_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/harness"
	"fullrestrict/ir"
	"fullrestrict/pass"
)

// frontEnd returns the unoptimised IR of a C file, with its debug types.
func frontEnd(t *testing.T, c *clang.Clang, args ...string) string {
	t.Helper()
	flags := strings.Fields("-O2 -g -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm -o -")
	out, err := harness.Command{Args: slices.Concat([]string{c.Path}, flags, args)}.Succeed()
	if err != nil {
		t.Fatal(err)
	}
	return out.Stdout
}

// outline returns a function's accesses and calls, each with its operands
// spelled out down to the parameters. That is alike under every clang.
func outline(f *ir.Func) (lines []string) {
	var spell func(v *ir.Value) string
	spell = func(v *ir.Value) string {
		v = v.StripCasts()
		args, name := v.Args, v.Op.String()
		switch {
		case v.Op == ir.OpParam, v.Op == ir.OpAlloca:
			return v.Name
		case v.Op == ir.OpMetadata && v.Node.At(0).Node.ScopeName() != "":
			return "<" + v.Node.At(0).Node.ScopeName() + ">"
		case v.Op == ir.OpMetadata:
			return numbers(v.Node)
		case v.IsConst():
			return v.Text
		case v.Op == ir.OpCall:
			args, name = v.CallArgs(), strings.TrimPrefix(v.Intrinsic().String(), "llvm.")
			if name == "" {
				name = v.CalledFunc().Name
			}
		}
		var operands []string
		for _, arg := range args {
			operands = append(operands, spell(arg))
		}
		return name + "(" + strings.Join(operands, ", ") + ")"
	}
	for v := range f.Instrs() {
		if v.Op == ir.OpStore || v.Op == ir.OpCall && v.Type == ir.Void {
			line := spell(v)
			for _, scope := range v.Scopes() {
				line += " in <" + scope.ScopeName() + ">"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// numbers spells a copy guard's layout.
func numbers(n *ir.Node) string {
	var parts []string
	for _, field := range n.Fields() {
		if field.Node != nil {
			parts = append(parts, numbers(field.Node))
		} else {
			parts = append(parts, fmt.Sprint(field.Int()))
		}
	}
	return fmt.Sprint(parts)
}

func TestSpecificationExamples(t *testing.T) {
	const (
		read = "noalias(load(p.addr), noalias.decl(p.addr, 0, <setP: p>), p.addr, 0, <setP: p>)"
		prov = "provenance.noalias(p, noalias.decl(null, 0, <setP: p>), null, undef, 0, <setP: p>)"
	)
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		text := frontEnd(t, c, "--target=x86_64-linux-gnu", "testdata/examples.c")
		layout := "[24 0 8 1 16 8 1]"
		if c.Major == 14 { // index paths need typed pointers
			layout = "[[-1 0] [-1 2]]"
		}
		for _, example := range []struct {
			function, passes string
			want             []string
		}{
			{"setP", "annotate", []string{
				"store(p, p.addr) in <setP: p>",
				"store(42, getelementptr(" + read + ", 3)) in <setP: p>",
				"foo(getelementptr(" + read + ", 3)) in <setP: p>",
			}},
			{"setP", "annotate sroa convert", []string{
				"store(42, getelementptr(p, 3), " + prov + ") in <setP: p>",
				"foo(noalias.arg.guard(getelementptr(p, 3), " + prov + ")) in <setP: p>",
			}},
			{"copyFOO", "annotate sroa convert", []string{
				"memcpy(dst, noalias.copy.guard(src, null, " + layout + ", <copyFOO: unknown scope>), 24, false) in <copyFOO: unknown scope>",
			}},
			{"bar", "annotate sroa", []string{
				"store(42, noalias(a, noalias.decl(null, 0, <bar: tmp>), null, 0, <bar: tmp>)) in <bar: tmp>",
				"store(43, b) in <bar: tmp>",
				"store(44, noalias(c, noalias.decl(null, 16, <bar: tmp>), null, 16, <bar: tmp>)) in <bar: tmp>",
			}},
		} {
			m := transform(t, "examples.ll", text, strings.Fields(example.passes), pass.Options{})
			if diff := cmp.Diff(example.want, outline(m.Func(example.function))); diff != "" {
				t.Errorf("%s after %s (-want +got):\n%s", example.function, example.passes, diff)
			}
		}
	})
}

// After one of LLVM's own passes has done its work, LLVM still makes a change
// that needs our facts, and that it does not make in the IR as clang wrote it.
func TestFactsSurviveLLVM(t *testing.T) {
	const tidy = "sroa,early-cse,instcombine,simplifycfg"
	count := func(pattern string, n int) func(string) bool {
		return func(text string) bool { return len(regexp.MustCompile(pattern).FindAllString(text, -1)) == n }
	}
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		for _, test := range []struct {
			name, pipeline string
			ran, gained    func(string) bool
		}{
			{"deadargelim", "function(" + tidy + "),deadargelim,function(gvn,instcombine)", count(`%unused`, 0), count(`ret i32 42`, 1)},
			// Rotation leaves one load of the bound before the loop and one in it, which the facts remove.
			{"rotate", tidy + ",loop(loop-rotate),gvn", count(`for.body.lr.ph:`, 1), count(`load i32`, 1)},
			{"unroll", tidy + ",loop(loop-rotate),loop-unroll,early-cse<memssa>", count(`store i32`, 4), count(`load i32`, 1)},
			{"vectorize", tidy + ",loop-mssa(loop-rotate,licm),loop-vectorize", count(`vector.body:`, 1), count(`vector.memcheck:`, 0)},
			{"slp", tidy + ",slp-vectorizer", count(`ret void`, 1), count(`fmul <4 x float>`, 1)},
		} {
			plain := frontEnd(t, c, "--target=x86_64-linux-gnu", "-D"+test.name, "testdata/survive.c")
			lowered := transform(t, test.name, plain, []string{pass.Default}, pass.Options{}).String()
			flags := []string{"-strip-debug", "-passes=" + strings.ReplaceAll(test.pipeline, "instcombine", instcombine(c))}
			if after := stockLLVM(t, c, lowered, flags...); !test.ran(after) || !test.gained(after) || !strings.Contains(after, "!alias.scope") {
				t.Errorf("%s: the facts are lost in\n%s", test.name, after)
			}
			if after := stockLLVM(t, c, plain, flags...); test.ran(after) && test.gained(after) {
				t.Errorf("%s: LLVM needs no facts for\n%s", test.name, after)
			}
		}
	})
}

// instcombine names that pass as the compiler runs it. Named plainly, newer ones stop if a second round finds work.
func instcombine(c *clang.Clang) string {
	if c.Major >= 18 {
		return "instcombine<no-verify-fixpoint>"
	}
	return "instcombine"
}
