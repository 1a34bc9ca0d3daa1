; passes: forward

define i32 @store_to_load(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  store i32 2, ptr %q, !noalias !0
  %x = load i32, ptr %r, !noalias !0
  ret i32 %x
}

define void @load_to_load(ptr %p, ptr %q, ptr %h) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %q, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  %y = load i32, ptr %q, !noalias !0
  store i32 %y, ptr %h, !noalias !0
  ret void
}

define i32 @overwritten(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  %x = load i32, ptr %q, !noalias !0
  store i32 2, ptr %r, !noalias !0
  ret i32 %x
}

define void @stores_move_together(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %q, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  %from = getelementptr inbounds i8, ptr %q, i64 4
  %y = load i32, ptr %from, !noalias !0
  %to = getelementptr inbounds i8, ptr %r, i64 4
  store i32 %y, ptr %to, !noalias !0
  ret void
}

; The source is read from memory twice, and forwarding one of those reads must not hide that.
define i32 @source_in_memory(ptr %p, i64 %i) {
  %source = alloca ptr
  %var = alloca ptr
  store ptr %p, ptr %source
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  %first = load ptr, ptr %source, !noalias !0
  store ptr %first, ptr %var, !noalias !0
  %value = load ptr, ptr %var, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr %decl, ptr %var, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  %second = load ptr, ptr %source, !noalias !0
  %old = getelementptr inbounds i8, ptr %second, i64 %i
  store i32 2, ptr %old, !noalias !0
  %x = load i32, ptr %r, !noalias !0
  ret i32 %x
}

define i32 @keep.out_of_scope(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  store i32 2, ptr %q
  %x = load i32, ptr %r, !noalias !0
  ret i32 %x
}

define i32 @keep.source_still_used(ptr %p, i64 %i) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  %old = getelementptr inbounds i8, ptr %p, i64 %i
  store i32 2, ptr %old, !noalias !0
  %x = load i32, ptr %r, !noalias !0
  ret i32 %x
}

define i32 @keep.unknown_call(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  call void @wait(), !noalias !0
  %x = load i32, ptr %r, !noalias !0
  ret i32 %x
}

define i32 @keep.acquire(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  %flag = load atomic i32, ptr %q acquire, align 4, !noalias !0
  %x = load i32, ptr %r, !noalias !0
  ret i32 %x
}

define void @keep.back_edge(ptr %p, ptr %q) {
  store i32 1, ptr %p
  br label %loop
loop:
  %x = load i32, ptr %p
  store i32 %x, ptr %q
  br label %loop
}

; The pointer that comes back may be another one with the same address.
define i32 @keep.round_trip(ptr %p) {
  store i32 1, ptr %p
  %bits = ptrtoint ptr %p to i64
  %back = inttoptr i64 %bits to ptr
  %x = load i32, ptr %back
  ret i32 %x
}

declare void @wait()

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
; ----- expected -----
define i32 @store_to_load(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  store i32 2, ptr %q, !noalias !0
  ret i32 1
}

define void @load_to_load(ptr %p, ptr %q, ptr %h) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %q, !noalias !0
  store i32 %x, ptr %r, !noalias !0
  store i32 %x, ptr %h, !noalias !0
  ret void
}

define i32 @overwritten(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %q, !noalias !0
  store i32 2, ptr %r, !noalias !0
  ret i32 %x
}

define void @stores_move_together(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %q, !noalias !0
  %from = getelementptr inbounds i8, ptr %q, i64 4
  %y = load i32, ptr %from, !noalias !0
  %to = getelementptr inbounds i8, ptr %r, i64 4
  store i32 %x, ptr %r, !noalias !0
  store i32 %y, ptr %to, !noalias !0
  ret void
}

define i32 @source_in_memory(ptr %p, i64 %i) {
  %source = alloca ptr
  %var = alloca ptr
  store ptr %p, ptr %source
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  store ptr %p, ptr %var, !noalias !0
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr %var, i64 0, metadata !0), !noalias !0
  store i32 1, ptr %r, !noalias !0
  %old = getelementptr inbounds i8, ptr %p, i64 %i
  store i32 2, ptr %old, !noalias !0
  %x = load i32, ptr %r, !noalias !0
  ret i32 %x
}
