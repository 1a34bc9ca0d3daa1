; The names of 2019 are read, and the specification's are written.

define i32 @f(i32* %p) {
  %decl = call i8* @llvm.noalias.decl.p0i8.p0p0i32.i32(i32** null, i32 0, metadata !0)
  %side = call i32* @llvm.side.noalias.p0i32.p0i8.p0p0i32.p0p0i32.i32(i32* %p, i8* %decl,
                    i32** null, i32** undef, i32 0, metadata !0), !noalias !0
  store i32 1, i32* %p, noalias_sidechannel i32* %side, align 4, !noalias !0
  %x = load i32, i32* %p, noalias_sidechannel i32* undef, !noalias !0
  ret i32 %x
}

declare i8* @llvm.noalias.decl.p0i8.p0p0i32.i32(i32**, i32, metadata)
declare i32* @llvm.side.noalias.p0i32.p0i8.p0p0i32.p0p0i32.i32(i32*, i8*, i32**, i32**, i32, metadata) nounwind

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
; ----- expected -----
define i32 @f(i32* %p) {
  %decl = call i8* @llvm.noalias.decl.p0i8.p0p0i32.i32(i32** null, i32 0, metadata !0)
  %side = call i32* @llvm.provenance.noalias.p0i32.p0i8.p0p0i32.p0p0i32.i32(i32* %p, i8* %decl, i32** null, i32** undef, i32 0, metadata !0), !noalias !0
  store i32 1, i32* %p, ptr_provenance i32* %side, align 4, !noalias !0
  %x = load i32, i32* %p, ptr_provenance i32* undef, !noalias !0
  ret i32 %x
}

declare i8* @llvm.noalias.decl.p0i8.p0p0i32.i32(i32**, i32, metadata)
!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
declare i32* @llvm.provenance.noalias.p0i32.p0i8.p0p0i32.p0p0i32.i32(i32*, i8*, i32**, i32**, i32, metadata) nounwind
