; passes: inline

define void @keep.add(ptr noalias %to, ptr %from) {
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  ret void
}

; A noalias parameter becomes a decl, with a fresh scope for each call.
define void @twice(ptr %p, ptr %q) {
  call void @keep.add(ptr %p, ptr %q)
  call void @keep.add(ptr %q, ptr %p)
  ret void
}

define void @keep.declares(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  ret void
}

; What is in force at the call is in force in its body.
define void @in_a_scope(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !1)
  %r = call ptr @llvm.noalias(ptr %q, ptr %decl, ptr null, i64 0, metadata !1), !noalias !1
  call void @keep.declares(ptr %p), !noalias !1
  store i32 2, ptr %r, !noalias !1
  ret void
}

define void @keep.stock(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i32 1, ptr %p, !alias.scope !0
  store i32 2, ptr %q, !noalias !0
  ret void
}

; Stock scopes are fresh too.
define void @stock_twice(ptr %p, ptr %q) {
  call void @keep.stock(ptr %p, ptr %q)
  call void @keep.stock(ptr %q, ptr %p)
  ret void
}

define weak void @keep.interposable() {
  ret void
}

define void @keep.marked() noinline {
  ret void
}

define void @keep.recursive() {
  call void @keep.recursive()
  ret void
}

define void @keep.dynamic(i64 %n) {
  %room = alloca i8, i64 %n
  ret void
}

define void @keep.calls(ptr %p, i64 %n) {
  call void @keep.interposable()
  call void @keep.marked()
  call void @keep.recursive()
  call void @keep.dynamic(i64 %n)
  call void @keep.add(ptr %p)
  ret void
}

!0 = !{!4}
!1 = !{!5}
!2 = !{!4, !5}
!3 = distinct !{!3, !"f"}
!4 = distinct !{!4, !3, !"f: p"}
!5 = distinct !{!5, !3, !"f: q"}
; ----- expected -----
define void @twice(ptr %p, ptr %q) {
  %1 = call ptr @llvm.noalias.decl.p0.p0.i64(ptr null, i64 0, metadata !12), !noalias.parameter !9
  %2 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %p, ptr %1, ptr null, i64 0, metadata !12), !noalias !12
  %x = load i32, ptr %q, !noalias !12
  store i32 %x, ptr %2, !noalias !12
  %3 = call ptr @llvm.noalias.decl.p0.p0.i64(ptr null, i64 0, metadata !8), !noalias.parameter !9
  %4 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %q, ptr %3, ptr null, i64 0, metadata !8), !noalias !8
  %x.1 = load i32, ptr %p, !noalias !8
  store i32 %x.1, ptr %4, !noalias !8
  ret void
}

define void @in_a_scope(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !1)
  %r = call ptr @llvm.noalias(ptr %q, ptr %decl, ptr null, i64 0, metadata !1), !noalias !1
  %decl.1 = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !14)
  %r.1 = call ptr @llvm.noalias(ptr %p, ptr %decl.1, ptr null, i64 0, metadata !14), !noalias !15
  store i32 1, ptr %r.1, !noalias !15
  store i32 2, ptr %r, !noalias !1
  ret void
}

define void @stock_twice(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !19)
  store i32 1, ptr %p, !alias.scope !19
  store i32 2, ptr %q, !noalias !19
  call void @llvm.experimental.noalias.scope.decl(metadata !17)
  store i32 1, ptr %q, !alias.scope !17
  store i32 2, ptr %p, !noalias !17
  ret void
}

!6 = distinct !{!6, !"keep.add"}
!7 = distinct !{!7, !6, !"keep.add: argument 0"}
!8 = !{!7}
!9 = !{}
!10 = distinct !{!10, !"keep.add"}
!11 = distinct !{!11, !10, !"keep.add: argument 0"}
!12 = !{!11}
!13 = distinct !{!13, !3, !"f: p"}
!14 = !{!13}
!15 = !{!5, !13}
!16 = distinct !{!16, !3, !"f: p"}
!17 = !{!16}
!18 = distinct !{!18, !3, !"f: p"}
!19 = !{!18}
