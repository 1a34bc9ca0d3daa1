; passes: convert

define i32 @arithmetic(ptr %p, i64 %i) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds i8, ptr %r, i64 %i
  %x = load i32, ptr %at, !noalias !0
  store atomic i32 %x, ptr %r release, align 4, !noalias !0
  ret i32 %x
}

define void @twins(ptr %p, ptr %q, i1 %c) {
entry:
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %either = select i1 %c, ptr %r, ptr %q
  br label %loop
loop:
  %at = phi ptr [ %either, %entry ], [ %next, %loop ]
  store i32 1, ptr %at, !noalias !0
  %next = getelementptr inbounds i8, ptr %at, i64 4
  br label %loop
}

; A guard stands wherever the pointer goes on as one value, and not at a comparison.
define ptr @guards(ptr %p, ptr %h) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds i8, ptr %r, i64 4
  %null = icmp eq ptr %at, null
  %bits = ptrtoint ptr %at to i64
  store ptr %at, ptr %h, !noalias !0
  call void @use(i1 %null, i64 %bits, ptr %at), !noalias !0
  %old = atomicrmw add ptr %at, i32 1 monotonic, !noalias !0
  ret ptr %at
}

define void @guard_is_taken_apart(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  %guard = call ptr @llvm.noalias.arg.guard(ptr %p, ptr %prov)
  %at = getelementptr inbounds i8, ptr %guard, i64 4
  store i32 1, ptr %at, !noalias !0
  ret void
}

; The address of a restrict pointer has a provenance of its own.
define void @held_through_another(ptr %p) !noalias !1 {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %value = load ptr, ptr %r, !noalias !2
  %held = call ptr @llvm.noalias(ptr %value, ptr null, ptr %r, i64 0, metadata !1), !noalias !2
  store i32 1, ptr %held, !noalias !2
  ret void
}

define void @keep.converted(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %p, ptr_provenance ptr %prov, !noalias !0
  store i32 2, ptr %q, !noalias !0
  ret void
}

declare void @use(i1, i64, ptr)

!0 = !{!4}
!1 = !{!5}
!2 = !{!4, !5}
!3 = distinct !{!3, !"f"}
!4 = distinct !{!4, !3, !"f: p"}
!5 = distinct !{!5, !3, !"f: q"}
; ----- expected -----
define i32 @arithmetic(ptr %p, i64 %i) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.provenance.noalias.p0.p0.p0.p0.i64(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %x = load i32, ptr %at, ptr_provenance ptr %r, !noalias !0
  store atomic i32 %x, ptr %p, ptr_provenance ptr %r release, align 4, !noalias !0
  ret i32 %x
}

define void @twins(ptr %p, ptr %q, i1 %c) {
entry:
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.provenance.noalias.p0.p0.p0.p0.i64(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  %0 = select i1 %c, ptr %r, ptr %q
  %either = select i1 %c, ptr %p, ptr %q
  br label %loop

loop:
  %1 = phi ptr [ %0, %entry ], [ %1, %loop ]
  %at = phi ptr [ %either, %entry ], [ %next, %loop ]
  store i32 1, ptr %at, ptr_provenance ptr %1, !noalias !0
  %next = getelementptr inbounds i8, ptr %at, i64 4
  br label %loop
}

define ptr @guards(ptr %p, ptr %h) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.provenance.noalias.p0.p0.p0.p0.i64(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds i8, ptr %p, i64 4
  %null = icmp eq ptr %at, null
  %1 = call ptr @llvm.noalias.arg.guard.p0.p0(ptr %at, ptr %r)
  %bits = ptrtoint ptr %1 to i64
  %2 = call ptr @llvm.noalias.arg.guard.p0.p0(ptr %at, ptr %r)
  store ptr %2, ptr %h, !noalias !0
  %3 = call ptr @llvm.noalias.arg.guard.p0.p0(ptr %at, ptr %r)
  call void @use(i1 %null, i64 %bits, ptr %3), !noalias !0
  %4 = call ptr @llvm.noalias.arg.guard.p0.p0(ptr %at, ptr %r)
  %old = atomicrmw add ptr %4, i32 1 monotonic, !noalias !0
  %5 = call ptr @llvm.noalias.arg.guard.p0.p0(ptr %at, ptr %r)
  ret ptr %5
}

define void @guard_is_taken_apart(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds i8, ptr %p, i64 4
  store i32 1, ptr %at, ptr_provenance ptr %prov, !noalias !0
  ret void
}

define void @held_through_another(ptr %p) !noalias !1 {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.provenance.noalias.p0.p0.p0.p0.i64(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  %value = load ptr, ptr %p, ptr_provenance ptr %r, !noalias !2
  %held = call ptr @llvm.provenance.noalias.p0.p0.p0.p0.i64(ptr %value, ptr null, ptr %p, ptr %r, i64 0, metadata !1), !noalias !2
  store i32 1, ptr %value, ptr_provenance ptr %held, !noalias !2
  ret void
}
