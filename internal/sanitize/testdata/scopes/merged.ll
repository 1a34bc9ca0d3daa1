; Two copies, from two inlined calls, have been merged into one that reads %from.
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)

; The union of their scopes claims the second domain, which only one of them had.
define void @united(i8* %to) {
  %from = alloca i8
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %from)
  store i8 1, i8* %from
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to, i8* %from, i64 1, i1 false), !alias.scope !{!1, !3} ; conflict union
  call void @llvm.lifetime.end.p0i8(i64 1, i8* %from), !noalias !{!3}                              ; conflict union
  ret void
}

; Within one domain, a union is right: the marker would have to list both scopes.
define void @one_domain(i8* %to) {
  %from = alloca i8
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %from)
  store i8 1, i8* %from
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to, i8* %from, i64 1, i1 false), !alias.scope !{!3, !4}
  call void @llvm.lifetime.end.p0i8(i64 1, i8* %from), !noalias !{!3}
  ret void
}

define void @set(i8* %p) {
  store i8 2, i8* %p ; conflict call
  ret void
}

; A call's lists hold for all that it does.
define void @calls(i8* %p) {
  call void @set(i8* %p), !noalias !{!1}
  %x = load i8, i8* %p, !alias.scope !{!1} ; conflict call
  ret void
}

define void @attribute(i8* noalias %p, i8* %q) {
  store i8 1, i8* %p ; conflict attribute
  store i8 2, i8* %q ; conflict attribute
  ret void
}

@g = global i8 0

define i32 @main() {
  call void @one_domain(i8* @g)
  call void @united(i8* @g)
  call void @calls(i8* @g)
  call void @attribute(i8* @g, i8* @g)
  ret i32 0
}

!0 = distinct !{!0, !"first"}
!1 = distinct !{!1, !0, !"first: to"}
!2 = distinct !{!2, !"second"}
!3 = distinct !{!3, !2, !"second: to"}
!4 = distinct !{!4, !2, !"second: other"}
