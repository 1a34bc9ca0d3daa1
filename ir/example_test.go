package ir_test

import (
	"fmt"
	"log"

	"fullrestrict/ir"
)

// Read a module, and walk the accesses of a function.
func Example() {
	m, err := ir.ParseString("copy.ll", `
define void @copy(ptr %to, ptr %from) {
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  ret void
}`)
	if err != nil {
		log.Fatal(err)
	}
	if err := m.Load(); err != nil {
		log.Fatal(err)
	}
	for v := range m.Func("copy").Instrs() {
		if addr := v.Addr(); addr != nil {
			fmt.Println(v.Op, "of", m.Layout.StoreSize(v.AccessType()), "bytes at", addr)
		}
	}
	// Output:
	// load of 4 bytes at ptr %from
	// store of 4 bytes at ptr %to
}

// Make a parameter a restrict pointer, as a front end would.
func ExampleBuilder_NoAlias() {
	m, err := ir.ParseString("set.ll", `define void @set(ptr %p) {
  store i32 42, ptr %p
  ret void
}`)
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("set")
	if err := f.Load(); err != nil {
		log.Fatal(err)
	}
	store, null := f.Entry().First(), m.Zero(ir.Ptr)
	scope := m.NewScope(m.NewDomain("set"), "set: p")

	b := ir.Before(store)
	decl := b.NoAliasDecl(null, 0, scope)
	store.SetArg(store.AddrIndex(), b.NoAlias(f.Params[0], decl, null, 0, scope))
	m.AddScopes(store, scope)
	if err := f.Verify(); err != nil {
		log.Fatal(err)
	}
	fmt.Print(m)
	// Output:
	// define void @set(ptr %p) {
	//   %1 = call ptr @llvm.noalias.decl.p0.p0.i64(ptr null, i64 0, metadata !2)
	//   %2 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %p, ptr %1, ptr null, i64 0, metadata !2)
	//   store i32 42, ptr %2, !noalias !2
	//   ret void
	// }
	// declare ptr @llvm.noalias.decl.p0.p0.i64(ptr, i64, metadata) nounwind
	// declare ptr @llvm.noalias.p0.p0.p0.i64(ptr, ptr, ptr, i64, metadata) nounwind
	// !0 = distinct !{!0, !"set"}
	// !1 = distinct !{!1, !0, !"set: p"}
	// !2 = !{!1}
}

// Check a large module with one function in memory at a time. A fault has its place.
func ExampleModule_Rewrite() {
	m, err := ir.ParseString("bad.ll", `define i64 @widen(i32 %x) {
  %y = trunc i32 %x to i64
  ret i64 %y
}`)
	if err != nil {
		log.Fatal(err)
	}
	_, err = m.Rewrite(func(f *ir.Func) error {
		if err := f.Load(); err != nil {
			return err
		}
		return f.Verify()
	})
	fmt.Println(err)
	// Output: bad.ll:2:3: trunc cannot turn i32 into i64 (in @widen)
}
