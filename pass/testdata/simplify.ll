; passes: simplify

define i32 @branch(ptr %p) {
entry:
  %wrapped = add i8 127, 1
  %less = icmp slt i8 %wrapped, 0
  br i1 %less, label %yes, label %no
yes:
  br label %join
no:
  store i32 1, ptr %p
  br label %join
join:
  %x = phi i32 [ 1, %yes ], [ 2, %no ]
  ret i32 %x
}

define void @unused_pointer(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  ret void
}

define i32 @keep.may_trap() {
  %a = sdiv i32 -2147483648, -1
  %b = udiv i32 1, 0
  %far = shl i32 1, 32
  %sum = add i32 %a, %b
  %all = add i32 %sum, %far
  ret i32 %all
}

define ptr @keep.round_trip(ptr %p) {
  %bits = ptrtoint ptr %p to i64
  %back = inttoptr i64 %bits to ptr
  ret ptr %back
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
; ----- expected -----
define i32 @branch(ptr %p) {
entry:
  ret i32 1
}

define void @unused_pointer(ptr %p) {
  ret void
}
