; passes: forward
; An access that takes over another's work keeps the domains that both have, with
; the scopes of both in them, and avoids only what both avoid.

; With the union of the two scopes, the copy would be apart from the end of its source.
define i8 @copy_through_copy() {
  %middle = alloca i8
  %to = alloca i8
  %from = alloca i8
  call void @llvm.lifetime.start.p0(ptr %from), !noalias !7
  store i8 1, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %from, i64 1, i1 false), !alias.scope !0
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %middle, i64 1, i1 false), !alias.scope !7
  call void @llvm.lifetime.end.p0(ptr %from), !noalias !7
  %x = load i8, ptr %to
  ret i8 %x
}

define void @copies_in_one_domain(ptr %p) {
  %middle = alloca i64
  %to = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %p, i64 8, i1 false), !alias.scope !0, !noalias !9
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %middle, i64 4, i1 false), !alias.scope !1, !noalias !7
  ret void
}

define i32 @loads(ptr %p) {
  %x = load i32, ptr %p, !alias.scope !9, !noalias !1
  %y = load i32, ptr %p, !alias.scope !1, !noalias !7
  %sum = add i32 %x, %y
  ret i32 %sum
}

; The scopes in force belong to a place, and the first load keeps its place.
define i32 @loads_beside_the_dialect(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %r, !noalias !0
  %y = load i32, ptr %r
  ret i32 %y
}

define void @keep.source_has_ended(ptr %p) {
  %middle = alloca i8
  %from = alloca i8
  call void @llvm.lifetime.start.p0(ptr %from)
  store i8 1, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %from, i64 1, i1 false)
  call void @llvm.lifetime.end.p0(ptr %from)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %middle, i64 1, i1 false)
  ret void
}

define void @keep.source_is_written(ptr %p, ptr %q) {
  %middle = alloca i64
  %to = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %p, i64 8, i1 false)
  store i32 1, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %middle, i64 8, i1 false)
  ret void
}

define void @keep.ends_may_overlap(ptr %p, ptr %q) {
  %middle = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %middle, i64 8, i1 false)
  ret void
}

define void @keep.second_is_longer(ptr %p) {
  %middle = alloca i64
  %to = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %p, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %middle, i64 8, i1 false)
  ret void
}

!0 = !{!4}
!1 = !{!5}
!2 = !{!4, !5}
!3 = distinct !{!3, !"f"}
!4 = distinct !{!4, !3, !"f: p"}
!5 = distinct !{!5, !3, !"f: q"}
!6 = distinct !{!6, !"other"}
!7 = !{!8}
!8 = distinct !{!8, !6, !"other: a"}
!9 = !{!4, !8}
; ----- expected -----
define i8 @copy_through_copy() {
  %middle = alloca i8
  %to = alloca i8
  %from = alloca i8
  call void @llvm.lifetime.start.p0(ptr %from), !noalias !7
  store i8 1, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %from, i64 1, i1 false), !alias.scope !0
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 1, i1 false)
  call void @llvm.lifetime.end.p0(ptr %from), !noalias !7
  %x = load i8, ptr %to
  ret i8 %x
}

define void @copies_in_one_domain(ptr %p) {
  %middle = alloca i64
  %to = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %p, i64 8, i1 false), !alias.scope !0, !noalias !9
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %p, i64 4, i1 false), !alias.scope !10, !noalias !7
  ret void
}

define i32 @loads(ptr %p) {
  %x = load i32, ptr %p, !alias.scope !10
  %sum = add i32 %x, %x
  ret i32 %sum
}

define i32 @loads_beside_the_dialect(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %r, !noalias !0
  ret i32 %x
}

!10 = !{!4, !5}
