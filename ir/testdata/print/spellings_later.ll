; Later spellings: mixed pointers, stale suffixes, attributes on operands, intrinsics
; without declarations, merged decls, and ptr_provenance on either side of an ordering.

define ptr @f(ptr %p, i32* %q, i1 %c) !noalias !3 {
  %one = tail call i8* @llvm.noalias.decl.p0i8.p0p0i32.i64(i32** null, i64 8, metadata !0)
  %two = call ptr @llvm.noalias.decl.p0.p0.i32(ptr null, i32 8, metadata !0)
  %decl = select i1 %c, ptr %one, ptr %two
  %a = call ptr @llvm.provenance.noalias.p0i32(ptr nonnull %p, ptr %decl, ptr inttoptr (i64 8 to ptr), ptr undef, i64 8, metadata !0)
  %b = call ptr @llvm.noalias.p0.p0.p0.i32(ptr %q, ptr %one, ptr null, i32 8, metadata !0)
  %dropped = call ptr @llvm.noalias.p0.p0.p0.i32(ptr %q, ptr undef, ptr null, i32 8, metadata !0)
  %either = select i1 %c, ptr %a, ptr unknown_provenance
  %x = load atomic i32, ptr %p, ptr_provenance ptr %a acquire, align 4
  %y = load atomic i32, ptr %p syncscope("one") acquire, ptr_provenance ptr %either, align 4
  store atomic volatile i32 %x, ptr %p release, align 4, ptr_provenance ptr null
  store i32 %y, ptr %b, ptr_provenance ptr unknown_provenance
  %paths = call ptr @llvm.noalias.copy.guard.p0.p0(ptr %p, ptr null, metadata !5, metadata !3)
  %offsets = call ptr @llvm.noalias.copy.guard.p0.p0(ptr %p, ptr null, metadata !7, metadata !3)
  %guard =
      call ptr @llvm.experimental.ptr.provenance.p0.p0(ptr %p, ptr %a)
  ret ptr %guard
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
!3 = !{!4}
!4 = distinct !{!4, !2, !"f: unknown scope"}
!5 = !{!6}
!6 = !{i64 -1, i64 2}
!7 = !{i64 56, i64 0, i64 8, i64 1, i64 8, !8, i64 0}
!8 = !{i64 24, i64 16, i64 8, i64 1}
; ----- expected -----
define ptr @f(ptr %p, ptr %q, i1 %c) !noalias !3 {
  %one = tail call ptr @llvm.noalias.decl.p0i8.p0p0i32.i64(ptr null, i64 8, metadata !0)
  %two = call ptr @llvm.noalias.decl.p0.p0.i32(ptr null, i32 8, metadata !0)
  %decl = select i1 %c, ptr %one, ptr %two
  %a = call ptr @llvm.provenance.noalias.p0i32(ptr nonnull %p, ptr %decl, ptr inttoptr (i64 8 to ptr), ptr undef, i64 8, metadata !0)
  %b = call ptr @llvm.noalias.p0.p0.p0.i32(ptr %q, ptr %one, ptr null, i32 8, metadata !0)
  %dropped = call ptr @llvm.noalias.p0.p0.p0.i32(ptr %q, ptr undef, ptr null, i32 8, metadata !0)
  %either = select i1 %c, ptr %a, ptr unknown_provenance
  %x = load atomic i32, ptr %p, ptr_provenance ptr %a acquire, align 4
  %y = load atomic i32, ptr %p, ptr_provenance ptr %either syncscope("one") acquire, align 4
  store atomic volatile i32 %x, ptr %p, ptr_provenance ptr null release, align 4
  store i32 %y, ptr %b, ptr_provenance ptr unknown_provenance
  %paths = call ptr @llvm.noalias.copy.guard.p0.p0(ptr %p, ptr null, metadata !5, metadata !3)
  %offsets = call ptr @llvm.noalias.copy.guard.p0.p0(ptr %p, ptr null, metadata !7, metadata !3)
  %guard = call ptr @llvm.noalias.arg.guard.p0.p0(ptr %p, ptr %a)
  ret ptr %guard
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
!3 = !{!4}
!4 = distinct !{!4, !2, !"f: unknown scope"}
!5 = !{!6}
!6 = !{i64 -1, i64 2}
!7 = !{i64 56, i64 0, i64 8, i64 1, i64 8, !8, i64 0}
!8 = !{i64 24, i64 16, i64 8, i64 1}
declare ptr @llvm.noalias.decl.p0i8.p0p0i32.i64(ptr, i64, metadata)
declare ptr @llvm.noalias.decl.p0.p0.i32(ptr, i32, metadata)
declare ptr @llvm.provenance.noalias.p0i32(ptr, ptr, ptr, ptr, i64, metadata)
declare ptr @llvm.noalias.p0.p0.p0.i32(ptr, ptr, ptr, i32, metadata)
declare ptr @llvm.noalias.copy.guard.p0.p0(ptr, ptr, metadata, metadata)
declare ptr @llvm.noalias.arg.guard.p0.p0(ptr, ptr)
