package pass_test

import (
	"fmt"
	"log"

	"fullrestrict/ir"
	"fullrestrict/pass"
)

// Take a function in the dialect to metadata that stock LLVM acts on, and watch each fact being used.
func ExampleRun() {
	m, err := ir.ParseString("copy.ll", `
define void @copy(ptr %to, ptr %from) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %to, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %from, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2, !"copy: r"}
!2 = distinct !{!2, !"copy"}`)
	if err != nil {
		log.Fatal(err)
	}
	if err := m.Load(); err != nil {
		log.Fatal(err)
	}
	if err := m.Verify(); err != nil {
		log.Fatal(err)
	}
	watch := func(fact pass.Fact) bool {
		fmt.Printf("the %v is apart from the %v, by %q\n", fact.X.Op, fact.Y.Op, fact.Objects[0].Scope.ScopeName())
		return true
	}
	if _, err := pass.Run(m, []string{pass.Default}, pass.Options{Allow: watch}); err != nil {
		log.Fatal(err)
	}
	for v := range m.Func("copy").Instrs() {
		if v.Addr() != nil {
			fmt.Printf("%v of %%%s has !%s\n", v.Op, v.Addr().Name, v.Meta[0].Kind)
		}
	}
	// Output:
	// the store is apart from the load, by "copy: r"
	// load of %from has !noalias
	// store of %to has !alias.scope
}

func ExampleLint() {
	m, err := ir.ParseString("late.ll", `define i32 @late() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  %x = load i32, ptr %slot
  ret i32 %x
}`)
	if err != nil {
		log.Fatal(err)
	}
	if err := m.Load(); err != nil {
		log.Fatal(err)
	}
	for _, finding := range pass.Lint(m.Func("late")) {
		fmt.Println(m.ErrorAt(finding.At.Pos, finding.Message))
	}
	// Output: late.ll:5:3: %slot is dead on every path to this access
}
