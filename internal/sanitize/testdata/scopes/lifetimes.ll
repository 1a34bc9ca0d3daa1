declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)

define void @set(i8* %p) {
  store i8 2, i8* %p ; conflict late
  ret void
}

define void @slots() {
  %early = alloca i8 ; conflict early
  %late = alloca i8
  %again = alloca i8
  %unmarked = alloca i8
  store i8 1, i8* %early ; conflict early
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %early)

  call void @llvm.lifetime.start.p0i8(i64 1, i8* %late)
  call void @set(i8* %late)
  call void @llvm.lifetime.end.p0i8(i64 1, i8* %late) ; conflict late
  call void @set(i8* %late)

  call void @llvm.lifetime.start.p0i8(i64 1, i8* %again)
  call void @llvm.lifetime.end.p0i8(i64 1, i8* %again)
  call void @llvm.lifetime.end.p0i8(i64 1, i8* %again)
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %again)
  store i8 1, i8* %again
  store i8 1, i8* %unmarked
  ret void
}

define i32 @main() {
  call void @slots()
  call void @slots()
  ret i32 0
}
