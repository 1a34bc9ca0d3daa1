; passes: sroa
; A copy from a guard becomes loads, and those at the layout's offsets are read as restrict pointers.

%foo = type { ptr, ptr, ptr }

define void @index_paths(ptr %h) !noalias !0 {
  %var = alloca %foo
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !3, metadata !0)
  call void @llvm.memcpy.p0.p0.i64(ptr %var, ptr %guard, i64 24, i1 false), !noalias !0
  %at.plain = getelementptr inbounds i8, ptr %var, i64 8
  %at.last = getelementptr inbounds i8, ptr %var, i64 16
  %first = load ptr, ptr %var, !noalias !0
  %plain = load ptr, ptr %at.plain, !noalias !0
  %last = load ptr, ptr %at.last, !noalias !0
  store i32 1, ptr %first, !noalias !0
  store i32 2, ptr %plain, !noalias !0
  store i32 3, ptr %last, !noalias !0
  ret void
}

define void @offsets(ptr %h) !noalias !0 {
  %var = alloca %foo
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !6, metadata !0)
  call void @llvm.memcpy.p0.p0.i64(ptr %var, ptr %guard, i64 24, i1 false), !noalias !0
  %at.plain = getelementptr inbounds i8, ptr %var, i64 8
  %at.last = getelementptr inbounds i8, ptr %var, i64 16
  %first = load ptr, ptr %var, !noalias !0
  %plain = load ptr, ptr %at.plain, !noalias !0
  %last = load ptr, ptr %at.last, !noalias !0
  store i32 1, ptr %first, !noalias !0
  store i32 2, ptr %plain, !noalias !0
  store i32 3, ptr %last, !noalias !0
  ret void
}

; Every element after the first, by a nested layout without a bound.
define void @nested(ptr %h) !noalias !0 {
  %var = alloca %foo
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !7, metadata !0)
  call void @llvm.memcpy.p0.p0.i64(ptr %var, ptr %guard, i64 24, i1 false), !noalias !0
  %at.plain = getelementptr inbounds i8, ptr %var, i64 8
  %at.last = getelementptr inbounds i8, ptr %var, i64 16
  %first = load ptr, ptr %var, !noalias !0
  %plain = load ptr, ptr %at.plain, !noalias !0
  %last = load ptr, ptr %at.last, !noalias !0
  store i32 1, ptr %first, !noalias !0
  store i32 2, ptr %plain, !noalias !0
  store i32 3, ptr %last, !noalias !0
  ret void
}

define void @any_index(ptr %h) !noalias !0 {
  %var = alloca [3 x ptr]
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !9, metadata !0)
  call void @llvm.memcpy.p0.p0.i64(ptr %var, ptr %guard, i64 24, i1 false), !noalias !0
  %at.plain = getelementptr inbounds i8, ptr %var, i64 8
  %at.last = getelementptr inbounds i8, ptr %var, i64 16
  %first = load ptr, ptr %var, !noalias !0
  %plain = load ptr, ptr %at.plain, !noalias !0
  %last = load ptr, ptr %at.last, !noalias !0
  store i32 1, ptr %first, !noalias !0
  store i32 2, ptr %plain, !noalias !0
  store i32 3, ptr %last, !noalias !0
  ret void
}

; Index paths describe the block's type, which here is not the variable's.
define void @paths_into_a_member(ptr %h) !noalias !0 {
  %var = alloca { ptr, { [2 x ptr], i64, ptr } }
  %member = getelementptr inbounds i8, ptr %var, i64 8
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !{!4}, metadata !0)
  call void @llvm.memcpy.p0.p0.i64(ptr %member, ptr %guard, i64 32, i1 false), !noalias !0
  %first = load ptr, ptr %member, !noalias !0
  store i32 1, ptr %first, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: unknown scope"}
!2 = distinct !{!2, !"f"}
!3 = !{!4, !5}
!4 = !{i64 -1, i64 0}
!5 = !{i64 -1, i64 2}
!6 = !{i64 24, i64 0, i64 8, i64 1, i64 16, i64 8, i64 1}
!7 = !{i64 24, i64 8, !8, i64 0}
!8 = !{i64 8, i64 0, i64 8, i64 1}
!9 = !{!10}
!10 = !{i64 -1, i64 -1}
; ----- expected -----
define void @index_paths(ptr %h) !noalias !0 {
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !3, metadata !0)
  %1 = load ptr, ptr %h, align 1, !noalias !0
  %2 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %1, ptr null, ptr %h, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  %3 = getelementptr inbounds i8, ptr %h, i64 8
  %4 = load ptr, ptr %3, align 1, !noalias !0
  %5 = getelementptr inbounds i8, ptr %h, i64 16
  %6 = load ptr, ptr %5, align 1, !noalias !0
  %7 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %6, ptr null, ptr %5, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  store i32 1, ptr %2, !noalias !0
  store i32 2, ptr %4, !noalias !0
  store i32 3, ptr %7, !noalias !0
  ret void
}

define void @offsets(ptr %h) !noalias !0 {
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !6, metadata !0)
  %1 = load ptr, ptr %h, align 1, !noalias !0
  %2 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %1, ptr null, ptr %h, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  %3 = getelementptr inbounds i8, ptr %h, i64 8
  %4 = load ptr, ptr %3, align 1, !noalias !0
  %5 = getelementptr inbounds i8, ptr %h, i64 16
  %6 = load ptr, ptr %5, align 1, !noalias !0
  %7 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %6, ptr null, ptr %5, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  store i32 1, ptr %2, !noalias !0
  store i32 2, ptr %4, !noalias !0
  store i32 3, ptr %7, !noalias !0
  ret void
}

define void @nested(ptr %h) !noalias !0 {
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !7, metadata !0)
  %1 = load ptr, ptr %h, align 1, !noalias !0
  %2 = getelementptr inbounds i8, ptr %h, i64 8
  %3 = load ptr, ptr %2, align 1, !noalias !0
  %4 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %3, ptr null, ptr %2, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  %5 = getelementptr inbounds i8, ptr %h, i64 16
  %6 = load ptr, ptr %5, align 1, !noalias !0
  %7 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %6, ptr null, ptr %5, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  store i32 1, ptr %1, !noalias !0
  store i32 2, ptr %4, !noalias !0
  store i32 3, ptr %7, !noalias !0
  ret void
}

define void @any_index(ptr %h) !noalias !0 {
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !9, metadata !0)
  %1 = load ptr, ptr %h, align 1, !noalias !0
  %2 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %1, ptr null, ptr %h, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  %3 = getelementptr inbounds i8, ptr %h, i64 8
  %4 = load ptr, ptr %3, align 1, !noalias !0
  %5 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %4, ptr null, ptr %3, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  %6 = getelementptr inbounds i8, ptr %h, i64 16
  %7 = load ptr, ptr %6, align 1, !noalias !0
  %8 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %7, ptr null, ptr %6, i64 0, metadata !0), !noalias !0, !noalias.cyclic !11
  store i32 1, ptr %2, !noalias !0
  store i32 2, ptr %5, !noalias !0
  store i32 3, ptr %8, !noalias !0
  ret void
}

define void @paths_into_a_member(ptr %h) !noalias !0 {
  %guard = call ptr @llvm.noalias.copy.guard(ptr %h, ptr null, metadata !{!4}, metadata !0)
  %1 = load ptr, ptr %h, align 1, !noalias !0
  %2 = getelementptr inbounds i8, ptr %h, i64 8
  %3 = load ptr, ptr %2, align 1, !noalias !0
  %4 = getelementptr inbounds i8, ptr %h, i64 16
  %5 = load i64, ptr %4, align 1, !noalias !0
  %6 = getelementptr inbounds i8, ptr %h, i64 24
  %7 = load ptr, ptr %6, align 1, !noalias !0
  store i32 1, ptr %1, !noalias !0
  ret void
}

!11 = !{}
