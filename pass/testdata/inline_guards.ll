; passes: inline,convert
; Guards carry a provenance into a callee and out of one, and go once it is inlined.

define ptr @keep.next(ptr %p) {
  store i32 1, ptr %p
  %at = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %at
}

define void @across_a_call(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  %guard = call ptr @llvm.noalias.arg.guard(ptr %p, ptr %prov)
  %at = call ptr @keep.next(ptr %guard), !noalias !0
  store i32 2, ptr %at, !noalias !0
  ret void
}

define ptr @member(ptr %h) !noalias !1 {
  %value = load ptr, ptr %h, !noalias !1
  %prov = call ptr @llvm.provenance.noalias(ptr %value, ptr null, ptr %h, ptr undef, i64 0, metadata !1), !noalias !1
  %guard = call ptr @llvm.noalias.arg.guard(ptr %value, ptr %prov)
  ret ptr %guard
}

define void @across_a_return(ptr %h) {
  %at = call ptr @member(ptr %h)
  store i32 1, ptr %at
  ret void
}

!0 = !{!4}
!1 = !{!5}
!2 = !{!4, !5}
!3 = distinct !{!3, !"f"}
!4 = distinct !{!4, !3, !"f: p"}
!5 = distinct !{!5, !3, !"f: q"}
; ----- expected -----
define void @across_a_call(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %p, ptr_provenance ptr %prov, !noalias !0
  %at = getelementptr inbounds i8, ptr %p, i64 4
  store i32 2, ptr %at, ptr_provenance ptr %prov, !noalias !0
  ret void
}

define ptr @member(ptr %h) !noalias !1 {
  %value = load ptr, ptr %h, !noalias !1
  %prov = call ptr @llvm.provenance.noalias(ptr %value, ptr null, ptr %h, ptr undef, i64 0, metadata !1), !noalias !1
  %1 = call ptr @llvm.noalias.arg.guard.p0.p0(ptr %value, ptr %prov)
  ret ptr %1
}

define void @across_a_return(ptr %h) !noalias !8 {
  %value = load ptr, ptr %h, !noalias !8
  %prov = call ptr @llvm.provenance.noalias(ptr %value, ptr null, ptr %h, ptr undef, i64 0, metadata !8), !noalias !8
  store i32 1, ptr %value, ptr_provenance ptr %prov, !noalias !8
  ret void
}

!6 = distinct !{!6, !"across_a_return"}
!7 = distinct !{!7, !6, !"across_a_return: unknown scope"}
!8 = !{!7}
