; passes: convert,lower

define void @once(ptr %p, ptr %q, ptr %h) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %q, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  call void @unknown(ptr %r), !noalias !0
  store i32 2, ptr %h
  ret void
}

; A scope that repeats around a loop of its own gets a barrier.
define void @repeats_around_a_loop(ptr %q, ptr %h, i64 %n) {
  br label %row
row:
  %start = load ptr, ptr %h
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %start, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  br label %inner
inner:
  %j = phi i64 [ 0, %row ], [ %step, %inner ]
  %from = getelementptr inbounds i8, ptr %q, i64 %j
  %to = getelementptr inbounds i8, ptr %r, i64 %j
  %x = load i8, ptr %from, !noalias !0
  store i8 %x, ptr %to, !noalias !0
  %step = add i64 %j, 1
  %more = icmp slt i64 %step, %n
  br i1 %more, label %inner, label %row
}

; One that repeats in an innermost loop gets neither metadata nor a barrier.
define void @repeats_in_an_innermost_loop(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  %start = getelementptr inbounds i8, ptr %p, i64 %trip
  %from = getelementptr inbounds i8, ptr %q, i64 %trip
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %start, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %from, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An address that no iteration changes is apart from the accesses of all of them.
define void @invariant_address(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i8, ptr %q, i64 %trip
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %from, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; "In force" must not turn into "does not alias", and a stock scope in the same list stays.
define void @beside_stock_scopes(ptr %p, ptr %q, i64 %i) {
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !alias.scope !1, !noalias !0
  store i32 2, ptr %q, !noalias !2
  %at = getelementptr inbounds i8, ptr %r, i64 %i
  store i32 3, ptr %at, !noalias !2
  ret void
}

define void @escaped(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  call void @unknown(ptr %r), !noalias !0
  %loaded = call ptr @unknown(ptr null), !noalias !0
  store i32 1, ptr %r, !noalias !0
  store i32 2, ptr %loaded, !noalias !0
  ret void
}

define void @keep.only_stock(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  store i32 1, ptr %p, !alias.scope !1
  store i32 2, ptr %q, !noalias !1
  ret void
}

declare ptr @unknown(ptr)

!0 = !{!4}
!1 = !{!5}
!2 = !{!4, !5}
!3 = distinct !{!3, !"f"}
!4 = distinct !{!4, !3, !"f: p"}
!5 = distinct !{!5, !3, !"f: q"}
; ----- expected -----
define void @once(ptr %p, ptr %q, ptr %h) {
  %x = load i32, ptr %q, !noalias !22
  store i32 %x, ptr %p, !alias.scope !22
  call void @unknown(ptr %p)
  store i32 2, ptr %h
  ret void
}

define void @repeats_around_a_loop(ptr %q, ptr %h, i64 %n) {
  br label %row

row:
  %start = load ptr, ptr %h
  call void @llvm.experimental.noalias.scope.decl(metadata !17)
  call void asm sideeffect "", "r,~{memory}"(ptr %start) nounwind willreturn nofree nosync
  br label %inner

inner:
  %j = phi i64 [ 0, %row ], [ %step, %inner ]
  %from = getelementptr inbounds i8, ptr %q, i64 %j
  %to = getelementptr inbounds i8, ptr %start, i64 %j
  %x = load i8, ptr %from, !noalias !17
  store i8 %x, ptr %to, !alias.scope !17
  %step = add i64 %j, 1
  %more = icmp slt i64 %step, %n
  br i1 %more, label %inner, label %row
}

define void @repeats_in_an_innermost_loop(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  %start = getelementptr inbounds i8, ptr %p, i64 %trip
  %from = getelementptr inbounds i8, ptr %q, i64 %trip
  %x = load i32, ptr %from
  store i32 %x, ptr %start
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @invariant_address(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i8, ptr %q, i64 %trip
  %x = load i32, ptr %from, !noalias !14
  store i32 %x, ptr %p, !alias.scope !14
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @beside_stock_scopes(ptr %p, ptr %q, i64 %i) {
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  store i32 1, ptr %p, !alias.scope !8
  store i32 2, ptr %q, !noalias !8
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i32 3, ptr %at, !noalias !1, !alias.scope !10
  ret void
}

define void @escaped(ptr %p) {
  call void @unknown(ptr %p)
  %loaded = call ptr @unknown(ptr null)
  store i32 1, ptr %p
  store i32 2, ptr %loaded
  ret void
}

!6 = distinct !{!6, !"beside_stock_scopes"}
!7 = distinct !{!7, !6, !"f: p"}
!8 = !{!5, !7}
!10 = !{!7}
!11 = distinct !{!11, !"invariant_address: across iterations"}
!12 = distinct !{!12, !11, !"f: p"}
!14 = !{!12}
!15 = distinct !{!15, !"repeats_around_a_loop"}
!16 = distinct !{!16, !15, !"f: p"}
!17 = !{!16}
!19 = distinct !{!19, !"once"}
!20 = distinct !{!20, !19, !"f: p"}
!22 = !{!20}
