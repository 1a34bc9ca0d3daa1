; Two copies of a loop body, "*to = *from", run on swapped pointers.
declare void @llvm.experimental.noalias.scope.decl(metadata)

define void @shared(i32* %a, i32* %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i32, i32* %b, !noalias !2          ; conflict read-first
  store i32 %x, i32* %a, !alias.scope !2       ; conflict write-first
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %y = load i32, i32* %a, !noalias !2          ; conflict write-first
  store i32 %y, i32* %b, !alias.scope !2       ; conflict read-first
  ret void
}

define void @fresh(i32* %a, i32* %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i32, i32* %b, !noalias !2
  store i32 %x, i32* %a, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %y = load i32, i32* %a, !noalias !4
  store i32 %y, i32* %b, !alias.scope !4
  ret void
}

define void @rolled(i32* %a, i32* %b) {
entry:
  br label %loop
loop:
  %to = phi i32* [ %a, %entry ], [ %from, %loop ]
  %from = phi i32* [ %b, %entry ], [ %to, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i32, i32* %from, !noalias !2
  store i32 %x, i32* %to, !alias.scope !2
  %again = icmp eq i32* %to, %a
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A scope with no declaration lasts one execution of its function.
define void @once(i32* %to, i32* %from) {
  %x = load i32, i32* %from, !noalias !2
  store i32 %x, i32* %to, !alias.scope !2
  ret void
}

@a = global i32 0
@b = global i32 0

define i32 @main() {
  call void @fresh(i32* @a, i32* @b)
  call void @rolled(i32* @a, i32* @b)
  call void @once(i32* @a, i32* @b)
  call void @once(i32* @b, i32* @a)
  call void @shared(i32* @a, i32* @b)
  ret i32 0
}

!0 = distinct !{!0, !"body"}
!1 = distinct !{!1, !0, !"body: to"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"body: to, second copy"}
!4 = !{!3}
