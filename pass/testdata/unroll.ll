; passes: unroll

; A scope that is declared in the loop is fresh in each copy.
define void @declared_inside(ptr %p) {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds i8, ptr %r, i64 %trip
  store i32 1, ptr %at, !noalias !0
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; One that is declared outside is shared.
define void @declared_outside(ptr %p) {
entry:
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %r, i64 %trip
  store i32 1, ptr %at, !noalias !0
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @stock_scope(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = load i32, ptr %p, !alias.scope !0
  store i32 %x, ptr %q, !noalias !0
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @value_outlives_it(ptr %p) {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %p
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %x
}

define void @keep.unknown_count(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %p
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep.long(ptr %p) {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %p
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep.not_duplicated() {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @once()
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep.forbidden(ptr %p) {
entry:
  br label %loop
loop:
  %trip = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %p
  %next = add nuw nsw i64 %trip, 1
  %more = icmp slt i64 %next, 2
  br i1 %more, label %loop, label %exit, !llvm.loop !3
exit:
  ret void
}

declare void @once() noduplicate

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.disable"}
; ----- expected -----
define void @declared_inside(ptr %p) {
entry:
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !8)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !8), !noalias !8
  %at = getelementptr inbounds i8, ptr %r, i64 0
  store i32 1, ptr %at, !noalias !8
  %decl.1 = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !6)
  %r.1 = call ptr @llvm.noalias(ptr %p, ptr %decl.1, ptr null, i64 0, metadata !6), !noalias !6
  %at.1 = getelementptr inbounds i8, ptr %r.1, i64 1
  store i32 1, ptr %at.1, !noalias !6
  ret void
}

define void @declared_outside(ptr %p) {
entry:
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds i8, ptr %r, i64 0
  store i32 1, ptr %at, !noalias !0
  %at.1 = getelementptr inbounds i8, ptr %r, i64 1
  store i32 1, ptr %at.1, !noalias !0
  ret void
}

define void @stock_scope(ptr %p, ptr %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  %x = load i32, ptr %p, !alias.scope !12
  store i32 %x, ptr %q, !noalias !12
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  %x.1 = load i32, ptr %p, !alias.scope !10
  store i32 %x.1, ptr %q, !noalias !10
  ret void
}

define i32 @value_outlives_it(ptr %p) {
entry:
  %x = load volatile i32, ptr %p
  %x.1 = load volatile i32, ptr %p
  %x.2 = load volatile i32, ptr %p
  ret i32 %x.2
}

!5 = distinct !{!5, !2, !"f: p"}
!6 = !{!5}
!7 = distinct !{!7, !2, !"f: p"}
!8 = !{!7}
!9 = distinct !{!9, !2, !"f: p"}
!10 = !{!9}
!11 = distinct !{!11, !2, !"f: p"}
!12 = !{!11}
