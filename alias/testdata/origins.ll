; Only pointers have origins, a vector's lane by lane, and some point nowhere.

define void @lanes(ptr %p, ptr %q, i64 %i, i64 %n) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %one = insertelement <2 x ptr> poison, ptr %r, i32 0
  %both = insertelement <2 x ptr> %one, ptr %q, i32 1
  %moved = getelementptr i32, <2 x ptr> %both, i64 %i
  %swapped = shufflevector <2 x ptr> %moved, <2 x ptr> poison, <2 x i32> <i32 1, i32 0>
  %lane0 = extractelement <2 x ptr> %moved, i32 0
  %lane1 = extractelement <2 x ptr> %moved, i32 1
  %was0 = extractelement <2 x ptr> %swapped, i32 1
  %was1 = extractelement <2 x ptr> %swapped, i32 0
  %any = extractelement <2 x ptr> %moved, i64 %n
  store i32 0, ptr %r, !noalias !0 ; this
  store i32 1, ptr %lane0, !noalias !0 ; MayAlias
  store i32 2, ptr %lane1, !noalias !0 ; NoAlias
  store i32 3, ptr %was0, !noalias !0 ; MayAlias
  store i32 4, ptr %was1, !noalias !0 ; NoAlias
  store i32 5, ptr %any, !noalias !0 ; MayAlias
  ret void
}

define void @lanes_from_one_pointer(ptr %p, ptr %q, i64 %i, <2 x ptr> %v) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %spread = getelementptr i32, ptr %r, <2 x i64> <i64 1, i64 2>
  %lane = extractelement <2 x ptr> %spread, i32 1
  %put = insertelement <2 x ptr> %v, ptr %r, i64 %i
  %maybe = extractelement <2 x ptr> %put, i32 0
  store i32 0, ptr %q, !noalias !0 ; this
  store i32 1, ptr %lane, !noalias !0 ; NoAlias
  store i32 2, ptr %maybe, !noalias !0 ; MayAlias
  ret void
}

define void @lane_escapes(ptr %p, ptr %h, ptr %k, <2 x ptr> %v) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %one = insertelement <2 x ptr> %v, ptr %r, i32 0
  store <2 x ptr> %one, ptr %h, !noalias !0
  %loaded = load ptr, ptr %k, !noalias !0
  store i32 0, ptr %r, !noalias !0 ; this
  store i32 1, ptr %loaded, !noalias !0 ; MayAlias
  ret void
}

define void @pointer_in_a_struct_value(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %pair = insertvalue { ptr, i32 } undef, ptr %r, 0
  %out = extractvalue { ptr, i32 } %pair, 0
  store i32 0, ptr %r, !noalias !0 ; this
  store i32 1, ptr %out, !noalias !0 ; MayAlias
  ret void
}

; The integer may have been replaced by an equal one from another pointer.
define void @round_trip_is_not_the_pointer(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %bits = ptrtoint ptr %r to i64
  %back = inttoptr i64 %bits to ptr
  store i32 0, ptr %back, !noalias !0 ; this
  store i32 1, ptr %r, !noalias !0 ; MayAlias
  store i32 2, ptr %q, !noalias !0 ; MayAlias
  ret void
}

define void @round_trip_of_a_stack_slot() {
  %a = alloca i32
  %b = alloca i32
  %bits = ptrtoint ptr %a to i64
  %other = ptrtoint ptr %b to i64
  %back = inttoptr i64 %bits to ptr
  store i32 0, ptr %back ; this
  store i32 1, ptr %a ; MayAlias
  store i32 2, ptr %b ; MayAlias
  ret void
}

define void @offset_has_no_origin(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %bits = ptrtoint ptr %r to i64
  %moved = getelementptr i8, ptr %q, i64 %bits
  store i32 0, ptr %r, !noalias !0 ; this
  store i32 1, ptr %moved, !noalias !0 ; NoAlias
  ret void
}

define void @integer_before_any_escape(ptr %p, i64 %i) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %made = inttoptr i64 %i to ptr
  store i32 0, ptr %r, !noalias !0 ; this
  store i32 1, ptr %made, !noalias !0 ; NoAlias
  ret void
}

define void @nowhere(ptr %p) {
  store i32 0, ptr %p ; this
  store i32 1, ptr undef ; NoAlias
  store i32 2, ptr poison ; NoAlias
  store i32 3, ptr null ; NoAlias
  store i32 4, ptr addrspace(1) undef ; NoAlias
  store i32 5, ptr addrspace(1) null ; MayAlias
  %cast = addrspacecast ptr addrspace(1) null to ptr
  store i32 6, ptr %cast ; MayAlias
  store i32 7, ptr inttoptr (i64 4096 to ptr) ; MayAlias
  %frozen = freeze ptr undef
  store i32 8, ptr %frozen ; NoAlias
  ret void
}

define void @null_is_valid(ptr %p) null_pointer_is_valid {
  store i32 0, ptr %p ; this
  store i32 1, ptr null ; MayAlias
  store i32 2, ptr undef ; NoAlias
  ret void
}

define void @restrict_or_nowhere(ptr %p, ptr %q, i1 %c) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %or.undef = select i1 %c, ptr %r, ptr undef
  store i32 0, ptr %q, !noalias !0 ; this
  store i32 1, ptr %or.undef, !noalias !0 ; NoAlias
  ret void
}

; An alloca keeps its address from one lifetime to the next.
define void @stable_address() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a) ; Mod
  call void @llvm.lifetime.start.p0(ptr %b) ; NoModRef
  %early = getelementptr inbounds i8, ptr %a, i64 0
  store i32 0, ptr %early ; this
  call void @llvm.lifetime.end.p0(ptr %a) ; Mod
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a ; MustAlias
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"f: p"}
!2 = distinct !{!2, !"f"}
