package opt_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/harness"
	"fullrestrict/internal/opt"
	"fullrestrict/ir"
)

// scopedModule returns functions whose accesses have random stock scopes. Each
// has a parameter of its own for an address, so nothing else can decide an answer.
func scopedModule(r *rand.Rand, functions int) string {
	const domains, scopes, accesses = 3, 7, 8
	var text, metadata strings.Builder
	for i := range domains {
		fmt.Fprintf(&metadata, "!%d = distinct !{!%[1]d}\n", i)
	}
	for i := domains; i < domains+scopes; i++ {
		if i%2 == 0 {
			fmt.Fprintf(&metadata, "!%d = distinct !{!%[1]d, !%d}\n", i, r.IntN(domains))
		} else { // a scope may also be known by a name
			fmt.Fprintf(&metadata, "!%d = !{!\"scope %[1]d\", !%d}\n", i, r.IntN(domains))
		}
	}
	next := domains + scopes
	list := func(kind string, most int) string {
		if r.IntN(5) == 0 {
			return ""
		}
		var members []string
		for range r.IntN(most + 1) {
			members = append(members, fmt.Sprint("!", domains+r.IntN(scopes)))
		}
		fmt.Fprintf(&metadata, "!%d = !{%s}\n", next, strings.Join(members, ", "))
		next++
		return fmt.Sprintf(", !%s !%d", kind, next-1)
	}
	for f := range functions {
		var params, body []string
		for i := range accesses {
			params = append(params, fmt.Sprintf("i32* %%p%d", i))
			form := []string{"%%v%d = load i32, i32* %%p%[1]d", "store i32 0, i32* %%p%d", "store i32 1, i32* %%p%d", "call void @g(i32* %%p%d)"}[r.IntN(4)]
			body = append(body, fmt.Sprintf(form, i)+list("alias.scope", 3)+list("noalias", 6))
		}
		fmt.Fprintf(&text, "define void @f%d(%s) {\n  %s\n  ret void\n}\n", f, strings.Join(params, ", "), strings.Join(body, "\n  "))
	}
	return text.String() + "declare void @g(i32*)\n" + metadata.String()
}

// On stock metadata our lines equal LLVM's, but for a call against an address: LLVM forgets the scopes of that address's access.
func TestScopedAnswersEqualLLVMs(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		text := run(t, scopedModule(rand.New(rand.NewPCG(uint64(c.Major), 0)), 300), tool(t, c, "opt"), "-S")
		theirs, err := harness.Command{Stdin: text, Args: []string{tool(t, c, "opt"), "-disable-output", "-aa-pipeline=scoped-noalias-aa",
			"-passes=aa-eval", "-evaluate-aa-metadata", "-print-all-alias-modref-info"}}.Succeed()
		if err != nil {
			t.Fatal(err)
		}
		m, err := ir.ParseString("scoped.ll", text)
		if err == nil {
			err = opt.Load(m)
		}
		var ours strings.Builder
		if err == nil {
			err = opt.Alias(&ours, m, opt.AliasOptions{})
		}
		if err != nil {
			t.Fatal(err)
		}
		lines := func(report string) []string {
			report, _, _ = strings.Cut(report, "=====")
			report = regexp.MustCompile(`!\d+`).ReplaceAllString(report, "") // some versions number nodes anew for each line
			return slices.DeleteFunc(strings.Split(report, "\n"), func(line string) bool {
				// LLVM 14 also lists the pointers that are only passed.
				return strings.Contains(line, "Ptr: ") || c.Major == 14 && !strings.Contains(line, "<->")
			})
		}
		if diff := cmp.Diff(lines(theirs.Stderr), lines(ours.String())); diff != "" {
			t.Errorf("-LLVM +ours:\n%s", harness.Excerpt(diff))
		}
		for _, answer := range []string{"NoAlias:  ", "MayAlias:  ", "NoModRef:   ", "Both ModRef:   "} {
			if n := strings.Count(theirs.Stderr, answer); n < 100 {
				t.Errorf("only %d answers are %s", n, answer)
			}
		}
	})
}
