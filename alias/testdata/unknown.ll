; Restrict pointers in the unknown scope: globals, and those reached through a pointer.

%struct.s = type { ptr, ptr, i32, [4 x i32] }

@g = global i32 0

define void @members(ptr %q, ptr %h, ptr %k) !noalias !0 {
  %value = load ptr, ptr %h, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %h, i64 0, metadata !0), !noalias !0
  %at = getelementptr inbounds %struct.s, ptr %h, i64 0, i32 1
  %second = load ptr, ptr %at, !noalias !0
  %sibling = call ptr @llvm.noalias(ptr %second, ptr null, ptr %at, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %r, !noalias !0 ; this
  store i32 1, ptr %sibling, !noalias !0 ; NoAlias
  %count = getelementptr inbounds %struct.s, ptr %h, i64 0, i32 2
  store i32 2, ptr %count, !noalias !0 ; NoAlias
  store i32 3, ptr @g, !noalias !0 ; NoAlias
  %buffer = getelementptr inbounds %struct.s, ptr %h, i64 0, i32 3, i64 1
  store i32 4, ptr %buffer, !noalias !0 ; MayAlias
  %plain = load ptr, ptr %k, !noalias !0
  store i32 5, ptr %plain, !noalias !0 ; MayAlias
  store i32 6, ptr %q, !noalias !0 ; MayAlias
  ret void
}

define void @holders_may_be_one(ptr %h, ptr %k) !noalias !0 {
  %value = load ptr, ptr %h, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr null, ptr %h, i64 0, metadata !0), !noalias !0
  %other = load ptr, ptr %k, !noalias !0
  %twin = call ptr @llvm.noalias(ptr %other, ptr null, ptr %k, i64 0, metadata !0), !noalias !0
  %x = load i32, ptr %r, !noalias !0 ; this
  store i32 1, ptr %twin, !noalias !0 ; MayAlias
  ret void
}

define void @no_address(ptr %p, ptr %q) !noalias !0 {
  %r = call ptr @llvm.noalias(ptr %p, ptr null, ptr null, i64 0, metadata !0), !noalias !0
  %other = call ptr @llvm.noalias(ptr %q, ptr null, ptr null, i64 8, metadata !0), !noalias !0
  %x = load i32, ptr %r, !noalias !0 ; this
  store i32 1, ptr %other, !noalias !0 ; MayAlias
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: unknown scope"}
!2 = distinct !{!2, !"f"}
