; passes: lint

define void @before_its_start() {
  %var = alloca [2 x i32]
  %second = getelementptr inbounds i8, ptr %var, i64 4
  store i32 1, ptr %second
  call void @llvm.lifetime.start.p0(ptr %var)
  store i32 2, ptr %second
  ret void
}

define void @after_its_end(ptr %p) {
  %var = alloca i32
  call void @llvm.lifetime.start.p0(ptr %var)
  call void @llvm.lifetime.end.p0(ptr %var)
  %x = load i32, ptr %var
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %var, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %var, i64 0, i1 false)
  ret void
}

define void @ended_on_both_paths(i1 %c) {
  %var = alloca i32
  call void @llvm.lifetime.start.p0(ptr %var)
  br i1 %c, label %left, label %right
left:
  call void @llvm.lifetime.end.p0(ptr %var)
  br label %join
right:
  call void @llvm.lifetime.end.p0(ptr %var)
  br label %join
join:
  store i32 1, ptr %var
  ret void
}

define void @ended_without_a_start() {
  %var = alloca i32
  store i32 1, ptr %var
  call void @llvm.lifetime.end.p0(ptr %var)
  store i32 2, ptr %var
  ret void
}

define void @started_twice_on_one_path(i1 %c) {
  %var = alloca i32
  br i1 %c, label %early, label %join
early:
  call void @llvm.lifetime.start.p0(ptr %var)
  br label %join
join:
  call void @llvm.lifetime.start.p0(ptr %var)
  ret void
}

define void @started_again_by_a_loop() noinline optnone {
  %var = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %var)
  br label %loop
}

define void @keep.alive_on_one_path(i1 %c) {
  %var = alloca i32
  br i1 %c, label %start, label %join
start:
  call void @llvm.lifetime.start.p0(ptr %var)
  br label %join
join:
  store i32 1, ptr %var
  ret void
}

define void @keep.paired_in_a_loop() {
  %var = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %var)
  store i32 1, ptr %var
  call void @llvm.lifetime.end.p0(ptr %var)
  call void @llvm.lifetime.end.p0(ptr %var)
  br label %loop
}

define void @keep.new_alloca_each_time() {
  br label %loop
loop:
  %var = alloca i32
  call void @llvm.lifetime.start.p0(ptr %var)
  br label %loop
}

define i64 @keep.address_of_a_dead_one() {
  %var = alloca i32
  %bits = ptrtoint ptr %var to i64
  call void @llvm.lifetime.start.p0(ptr %var)
  ret i64 %bits
never:
  call void @llvm.lifetime.end.p0(ptr %var)
  store i32 1, ptr %var
  unreachable
}
; ----- expected -----
@before_its_start: %var is dead on every path to this access
  store i32 1, ptr %second
@after_its_end: %var is dead on every path to this access
  %x = load i32, ptr %var
@after_its_end: %var is dead on every path to this access
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %var, i64 4, i1 false)
@ended_on_both_paths: %var is dead on every path to this access
  store i32 1, ptr %var
@ended_without_a_start: %var is dead on every path to this access
  store i32 2, ptr %var
@started_twice_on_one_path: the lifetime of %var starts twice on a path with no end between
  call void @llvm.lifetime.start.p0(ptr %var)
@started_again_by_a_loop: the lifetime of %var starts twice on a path with no end between
  call void @llvm.lifetime.start.p0(ptr %var)
