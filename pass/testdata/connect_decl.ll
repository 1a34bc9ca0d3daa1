; passes: connect-decl

define void @finds_its_decl(ptr %p) !noalias !1 {
  %var = alloca { i64, ptr }
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 16, metadata !0)
  %at = getelementptr inbounds i8, ptr %var, i64 8
  %value = load ptr, ptr %at, !noalias !2
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %at, i64 0, metadata !1), !noalias !2
  store i32 1, ptr %r, !noalias !2
  %guard = call ptr @llvm.noalias.copy.guard(ptr %var, ptr null, metadata !6, metadata !1)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %guard, i64 16, i1 false), !noalias !2
  ret void
}

define void @slot_without_a_decl() !noalias !1 {
  %var = alloca ptr
  %value = load ptr, ptr %var, !noalias !1
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %var, i64 0, metadata !1), !noalias !1
  store i32 1, ptr %r, !noalias !1
  ret void
}

define void @decl_comes_later() !noalias !1 {
  %var = alloca ptr
  %value = load ptr, ptr %var, !noalias !1
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %var, i64 0, metadata !1), !noalias !1
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  store i32 1, ptr %r, !noalias !2
  ret void
}

define void @keep.through_a_parameter(ptr %h) !noalias !1 {
  %value = load ptr, ptr %h, !noalias !1
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %h, i64 0, metadata !1), !noalias !1
  store i32 1, ptr %r, !noalias !1
  ret void
}

define void @keep.either_of_two_slots(i1 %c) !noalias !1 {
  %var = alloca ptr
  %other = alloca ptr
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  %at = select i1 %c, ptr %var, ptr %other
  %value = load ptr, ptr %at, !noalias !2
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %at, i64 0, metadata !1), !noalias !2
  store i32 1, ptr %r, !noalias !2
  ret void
}

!0 = !{!4}
!1 = !{!5}
!2 = !{!4, !5}
!3 = distinct !{!3, !"f"}
!4 = distinct !{!4, !3, !"f: p"}
!5 = distinct !{!5, !3, !"f: q"}
!6 = !{i64 16, i64 8, i64 8, i64 1}
; ----- expected -----
define void @finds_its_decl(ptr %p) !noalias !1 {
  %var = alloca { i64, ptr }
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 16, metadata !0)
  %at = getelementptr inbounds i8, ptr %var, i64 8
  %value = load ptr, ptr %at, !noalias !2
  %r = call ptr @llvm.noalias(ptr %value, ptr %decl, ptr %at, i64 16, metadata !0), !noalias !2
  store i32 1, ptr %r, !noalias !2
  %guard = call ptr @llvm.noalias.copy.guard(ptr %var, ptr %decl, metadata !6, metadata !0)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %guard, i64 16, i1 false), !noalias !2
  ret void
}

define void @slot_without_a_decl() !noalias !1 {
  %var = alloca ptr
  %value = load ptr, ptr %var, !noalias !1
  store i32 1, ptr %value, !noalias !1
  ret void
}

define void @decl_comes_later() !noalias !1 {
  %var = alloca ptr
  %value = load ptr, ptr %var, !noalias !1
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  store i32 1, ptr %value, !noalias !2
  ret void
}
