; passes: convert,lower
; options: lto
; Another module may call a function in a loop, so its scopes repeat, unless it cannot be inlined.

define void @visible(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %q, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  ret void
}

define void @never_inlined(ptr %p, ptr %q) noinline {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %q, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
; ----- expected -----
define void @visible(ptr %p, ptr %q) {
  %x = load i32, ptr %q
  store i32 %x, ptr %p
  ret void
}

define void @never_inlined(ptr %p, ptr %q) noinline {
  %x = load i32, ptr %q, !noalias !6
  store i32 %x, ptr %p, !alias.scope !6
  ret void
}

!3 = distinct !{!3, !"never_inlined"}
!4 = distinct !{!4, !3, !"f: p"}
!6 = !{!4}
