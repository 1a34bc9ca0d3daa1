package alias_test

import (
	"fmt"
	"log"

	"fullrestrict/alias"
	"fullrestrict/ir"
)

// A store through a restrict pointer is apart from a plain pointer, but not
// from one that is loaded after the restrict pointer has escaped.
func Example() {
	m, err := ir.ParseString("escape.ll", `
define void @f(ptr %p, ptr %q, ptr %slot) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  call void @keep(ptr %r), !noalias !0
  %loaded = load ptr, ptr %slot, !noalias !0
  store i32 1, ptr %r, !noalias !0
  store i32 2, ptr %q, !noalias !0
  store i32 3, ptr %loaded, !noalias !0
  ret void
}
declare void @keep(ptr)
!0 = !{!1}
!1 = distinct !{!1, !2, !"f: r"}
!2 = distinct !{!2, !"f"}`)
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("f")
	if err := f.Load(); err != nil {
		log.Fatal(err)
	}
	if err := f.Verify(); err != nil {
		log.Fatal(err)
	}
	a := alias.New(f)
	var stores []alias.Access
	for v := range f.Instrs() {
		if v.Op == ir.OpStore {
			stores = append(stores, a.Effects(v).Accesses...)
		}
	}
	for _, other := range stores[1:] {
		answer := a.Alias(stores[0], other)
		fmt.Printf("%v with %v: %v\n", answer.Result, other.Addr.Name, answer.Reason)
		if answer.Blame != nil {
			fmt.Println("  see", answer.Blame)
		}
	}
	// Output:
	// NoAlias with q: one is based on a restrict pointer that the other is not based on
	// MayAlias with loaded: the restrict pointer escapes before the other pointer is obtained
	//   see call void @keep(ptr %r), !noalias !0
}
