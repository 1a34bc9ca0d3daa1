; passes: inline

define ptr @keep.accessor(ptr %h, i64 %i) !noalias !0 {
  %value = load ptr, ptr %h, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %h, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds i8, ptr %r, i64 %i
  ret ptr %at
}

; A returned pointer joins the caller's unknown scope.
define void @element(ptr %h) {
  %at = call ptr @keep.accessor(ptr %h, i64 4)
  store i32 1, ptr %at
  ret void
}

define void @keep.method(ptr %h) !noalias !1 {
  %value = load ptr, ptr %h, !noalias !1
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %h, i64 0, metadata !1), !noalias !1
  store i32 1, ptr %r, !noalias !1
  ret void
}

; What the callee does itself stays in a scope of its own, which does not cover the caller's store.
define void @does_not_widen(ptr %q, ptr %h) {
  call void @keep.method(ptr %h)
  store i32 2, ptr %q
  ret void
}

!0 = !{!4}
!1 = !{!5}
!2 = !{!4, !5}
!3 = distinct !{!3, !"f"}
!4 = distinct !{!4, !3, !"f: p"}
!5 = distinct !{!5, !3, !"f: q"}
; ----- expected -----
define void @element(ptr %h) !noalias !8 {
  %value = load ptr, ptr %h, !noalias !8
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %h, i64 0, metadata !8), !noalias !8
  %at = getelementptr inbounds i8, ptr %r, i64 4
  store i32 1, ptr %at, !noalias !8
  ret void
}

define void @does_not_widen(ptr %q, ptr %h) {
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  %value = load ptr, ptr %h, !noalias !12, !noalias.indirect !13
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %h, i64 0, metadata !12), !noalias !12
  store i32 1, ptr %r, !noalias !12, !noalias.indirect !13
  store i32 2, ptr %q
  ret void
}

!6 = distinct !{!6, !"element"}
!7 = distinct !{!7, !6, !"element: unknown scope"}
!8 = !{!7}
!11 = distinct !{!11, !3, !"f: q"}
!12 = !{!11}
!13 = !{}
