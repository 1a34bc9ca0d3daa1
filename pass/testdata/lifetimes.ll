; passes: sroa,forward

define i32 @start_makes_undef() {
  %var = alloca i32
  call void @llvm.lifetime.start.p0(ptr %var)
  store i32 1, ptr %var
  call void @llvm.lifetime.end.p0(ptr %var)
  call void @llvm.lifetime.start.p0(ptr %var)
  %x = load i32, ptr %var
  ret i32 %x
}

define i32 @second_start_makes_undef() {
  %var = alloca i32
  call void @llvm.lifetime.start.p0(ptr %var)
  store i32 1, ptr %var
  call void @llvm.lifetime.start.p0(ptr %var)
  %x = load i32, ptr %var
  ret i32 %x
}

define void @each_iteration_starts_undef(ptr %p) {
entry:
  %var = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %var)
  %x = load i32, ptr %var
  store i32 1, ptr %var
  store i32 %x, ptr %p
  call void @llvm.lifetime.end.p0(ptr %var)
  br label %loop
}

define i32 @end_of_a_dead_one() {
  %var = alloca i32
  call void @llvm.lifetime.end.p0(ptr %var)
  call void @llvm.lifetime.start.p0(ptr %var)
  store i32 7, ptr %var
  %x = load i32, ptr %var
  call void @llvm.lifetime.end.p0(ptr %var)
  call void @llvm.lifetime.end.p0(ptr %var)
  ret i32 %x
}

; Both calls get one address, and no value is carried from one lifetime to the next.
define i32 @keep.stable_address() {
  %var = alloca i32
  call void @llvm.lifetime.start.p0(ptr %var)
  call void @use(ptr %var)
  store i32 1, ptr %var
  call void @llvm.lifetime.end.p0(ptr %var)
  call void @llvm.lifetime.start.p0(ptr %var)
  %x = load i32, ptr %var
  call void @use(ptr %var)
  ret i32 %x
}

declare void @use(ptr)
; ----- expected -----
define i32 @start_makes_undef() {
  ret i32 undef
}

define i32 @second_start_makes_undef() {
  ret i32 undef
}

define void @each_iteration_starts_undef(ptr %p) {
entry:
  br label %loop

loop:
  store i32 undef, ptr %p
  br label %loop
}

define i32 @end_of_a_dead_one() {
  ret i32 7
}
