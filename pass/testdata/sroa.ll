; passes: sroa

%pair = type { ptr, i32, ptr }

; The llvm.noalias moves from the read to the assignment, and p.addr becomes null.
define void @scalar(ptr %p) {
  %var = alloca ptr
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  store ptr %p, ptr %var, !noalias !0
  %value = load ptr, ptr %var, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr %decl, ptr %var, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  ret void
}

; Each restrict member gets a decl, with the objId advanced by its offset.
define void @members(ptr %p, ptr %q) {
  %var = alloca %pair
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 100, metadata !0)
  %last = getelementptr inbounds %pair, ptr %var, i32 0, i32 2
  store ptr %p, ptr %var, !noalias !0
  store ptr %q, ptr %last, !noalias !0
  %a = load ptr, ptr %var, !noalias !0
  %first = call ptr @llvm.noalias(ptr %a, ptr %decl, ptr %var, i64 100, metadata !0), !noalias !0
  %b = load ptr, ptr %last, !noalias !0
  %second = call ptr @llvm.noalias(ptr %b, ptr %decl, ptr %last, i64 100, metadata !0), !noalias !0
  store i32 1, ptr %first, !noalias !0
  store i32 2, ptr %second, !noalias !0
  ret void
}

define void @assigned_on_two_paths(ptr %p, ptr %q, i1 %c) {
entry:
  %var = alloca ptr
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  store ptr %p, ptr %var, !noalias !0
  br i1 %c, label %again, label %join
again:
  store ptr %q, ptr %var, !noalias !0
  br label %join
join:
  %value = load ptr, ptr %var, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr %decl, ptr %var, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  ret void
}

; A constant p.addr stands for a member that is in a register already, and stays.
define void @constant_address(ptr %p) {
  %var = alloca ptr
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  store ptr %p, ptr %var, !noalias !0
  %value = load ptr, ptr %var, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr %decl, ptr inttoptr (i64 8 to ptr), i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  ret void
}

define void @keep.address_is_passed() {
  %var = alloca ptr
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  call void @use(ptr %var), !noalias !0
  %value = load ptr, ptr %var, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr %decl, ptr %var, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  ret void
}

define ptr @keep.variable_index(ptr %p, i64 %i) {
  %var = alloca [4 x ptr]
  %at = getelementptr [4 x ptr], ptr %var, i64 0, i64 %i
  store ptr %p, ptr %var
  %x = load ptr, ptr %at
  ret ptr %x
}

define i32 @keep.volatile() {
  %var = alloca i32
  store volatile i32 1, ptr %var
  %x = load i32, ptr %var
  ret i32 %x
}

define i64 @keep.out_of_bounds() {
  %var = alloca i32
  %x = load i64, ptr %var
  ret i64 %x
}

declare void @use(ptr)

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
; ----- expected -----
define void @scalar(ptr %p) {
  %1 = call ptr @llvm.noalias.decl.p0.p0.i64(ptr null, i64 0, metadata !0)
  %2 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %p, ptr %1, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %2, !noalias !0
  ret void
}

define void @members(ptr %p, ptr %q) {
  %1 = call ptr @llvm.noalias.decl.p0.p0.i64(ptr null, i64 100, metadata !0)
  %2 = call ptr @llvm.noalias.decl.p0.p0.i64(ptr null, i64 116, metadata !0)
  %3 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %p, ptr %1, ptr null, i64 100, metadata !0), !noalias !0
  %4 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %q, ptr %2, ptr null, i64 116, metadata !0), !noalias !0
  store i32 1, ptr %3, !noalias !0
  store i32 2, ptr %4, !noalias !0
  ret void
}

define void @assigned_on_two_paths(ptr %p, ptr %q, i1 %c) {
entry:
  %0 = call ptr @llvm.noalias.decl.p0.p0.i64(ptr null, i64 0, metadata !0)
  %1 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %p, ptr %0, ptr null, i64 0, metadata !0), !noalias !0
  br i1 %c, label %again, label %join

again:
  %2 = call ptr @llvm.noalias.p0.p0.p0.i64(ptr %q, ptr %0, ptr null, i64 0, metadata !0), !noalias !0
  br label %join

join:
  %3 = phi ptr [ %1, %entry ], [ %2, %again ]
  store i32 1, ptr %3, !noalias !0
  ret void
}

define void @constant_address(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr inttoptr (i64 8 to ptr), i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  ret void
}
