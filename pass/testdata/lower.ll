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
  %x = load i32, ptr %q, !noalias !24
  store i32 %x, ptr %p, !alias.scope !24
  call void @unknown(ptr %p)
  store i32 2, ptr %h
  ret void
}

define void @repeats_around_a_loop(ptr %q, ptr %h, i64 %n) {
  br label %row

row:
  %start = load ptr, ptr %h
  call void @llvm.experimental.noalias.scope.decl(metadata !19)
  call void asm sideeffect "", "r,~{memory}"(ptr %start) nounwind willreturn nofree nosync
  br label %inner

inner:
  %j = phi i64 [ 0, %row ], [ %step, %inner ]
  %from = getelementptr inbounds i8, ptr %q, i64 %j
  %to = getelementptr inbounds i8, ptr %start, i64 %j
  %x = load i8, ptr %from, !noalias !19
  store i8 %x, ptr %to, !alias.scope !19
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
  %x = load i32, ptr %from, !noalias !16
  store i32 %x, ptr %p, !alias.scope !16
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @beside_stock_scopes(ptr %p, ptr %q, i64 %i) {
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  store i32 1, ptr %p, !alias.scope !9
  store i32 2, ptr %q, !noalias !9
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i32 3, ptr %at, !noalias !12, !alias.scope !11
  ret void
}

define void @escaped(ptr %p) {
  call void @unknown(ptr %p)
  %loaded = call ptr @unknown(ptr null)
  store i32 1, ptr %p
  store i32 2, ptr %loaded
  ret void
}

!7 = distinct !{!7, !"beside_stock_scopes"}
!8 = distinct !{!8, !7, !"f: p"}
!9 = !{!5, !8}
!11 = !{!8}
!12 = !{!5}
!13 = distinct !{!13, !"invariant_address: across iterations"}
!14 = distinct !{!14, !13, !"f: p"}
!16 = !{!14}
!17 = distinct !{!17, !"repeats_around_a_loop"}
!18 = distinct !{!18, !17, !"f: p"}
!19 = !{!18}
!21 = distinct !{!21, !"once"}
!22 = distinct !{!22, !21, !"f: p"}
!24 = !{!22}
