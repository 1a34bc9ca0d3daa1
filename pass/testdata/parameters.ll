; passes: parameters

define void @assigned(ptr noalias %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %old = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %old, !noalias !0
  %new = call ptr @llvm.noalias(ptr %q, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 2, ptr %new, !noalias !0
  ret void
}

; A step from its own value is still based on the first, so the attribute stays.
define void @advanced(ptr noalias %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %old = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %next = getelementptr inbounds i8, ptr %old, i64 4
  %new = call ptr @llvm.noalias(ptr %next, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 2, ptr %new, !noalias !0
  ret void
}

define void @keep.not_from_restrict(ptr noalias %p) {
  store i32 1, ptr %p
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
; ----- expected -----
define void @assigned(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %old = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %old, !noalias !0
  %new = call ptr @llvm.noalias(ptr %q, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 2, ptr %new, !noalias !0
  ret void
}

define void @advanced(ptr noalias %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0), !noalias.parameter !3
  %old = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %next = getelementptr inbounds i8, ptr %old, i64 4
  %new = call ptr @llvm.noalias(ptr %next, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 2, ptr %new, !noalias !0
  ret void
}

!3 = !{}
