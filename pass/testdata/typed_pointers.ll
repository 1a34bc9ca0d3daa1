; passes: sroa,simplify,convert
; Typed pointers and an i32 objId, as the specification writes them.

%foo = type { i32*, i32*, i32* }

define void @f(%foo* %from) !noalias !3 {
  %var = alloca %foo
  %decl = call i8* @llvm.noalias.decl.p0i8.p0s_foos.i32(%foo* %var, i32 0, metadata !0)
  %guard = call %foo* @llvm.noalias.copy.guard.p0s_foos.p0i8(%foo* %from, i8* null, metadata !5, metadata !3)
  %to = bitcast %foo* %var to i8*
  %bytes = bitcast %foo* %guard to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to, i8* %bytes, i64 24, i1 false), !noalias !7
  %at = getelementptr inbounds %foo, %foo* %var, i32 0, i32 2
  %value = load i32*, i32** %at, !noalias !7
  %r = call i32* @llvm.noalias.p0i32.p0i8.p0p0i32.i32(i32* %value, i8* %decl, i32** %at, i32 0, metadata !0), !noalias !7
  %narrow = bitcast i32* %r to i16*
  store i16 1, i16* %narrow, !noalias !7
  call void @use(i16* %narrow), !noalias !7
  ret void
}

declare void @use(i16*)

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
!3 = !{!4}
!4 = distinct !{!4, !2, !"f: unknown scope"}
!5 = !{!6}
!6 = !{i64 -1, i64 2}
!7 = !{!1, !4}
; ----- expected -----
define void @f(%foo* %from) !noalias !3 {
  %1 = call i8* @llvm.noalias.decl.p0i8.p0p0i32.i64(i32** null, i64 16, metadata !0)
  %2 = bitcast %foo* %from to i8*
  %3 = getelementptr inbounds i8, i8* %2, i64 16
  %4 = bitcast i8* %3 to i32**
  %5 = load i32*, i32** %4, align 1, !noalias !7
  %6 = call i32* @llvm.provenance.noalias.p0i32.p0i8.p0p0i32.p0p0i32.i64(i32* %5, i8* null, i32** %4, i32** undef, i64 0, metadata !3), !noalias !7, !noalias.cyclic !8
  %7 = call i32* @llvm.provenance.noalias.p0i32.p0i8.p0p0i32.p0p0i32.i64(i32* %6, i8* %1, i32** null, i32** undef, i64 16, metadata !0), !noalias !7
  %narrow = bitcast i32* %5 to i16*
  %8 = bitcast i32* %7 to i16*
  store i16 1, i16* %narrow, ptr_provenance i16* %8, !noalias !7
  %9 = bitcast i32* %7 to i16*
  %10 = call i16* @llvm.noalias.arg.guard.p0i16.p0i16(i16* %narrow, i16* %9)
  call void @use(i16* %10), !noalias !7
  ret void
}

!8 = !{}
