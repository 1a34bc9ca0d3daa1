; Restrict pointers whose declarations are in sight.

@g = global i32 0
@slot = global ptr null

define void @against_plain_pointers(ptr %p, ptr %q, ptr %h, i64 %i, i1 %c) {
  %a = alloca i32
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %next = getelementptr inbounds i8, ptr %r, i64 %i
  store i32 0, ptr %next, !noalias !0 ; this
  store i32 1, ptr %q, !noalias !0 ; NoAlias
  store i32 2, ptr @g, !noalias !0 ; NoAlias
  store i32 3, ptr %a, !noalias !0 ; NoAlias
  %loaded = load ptr, ptr %h, !noalias !0
  store i32 4, ptr %loaded, !noalias !0 ; NoAlias
  store i32 5, ptr %r, !noalias !0 ; MayAlias
  store i32 6, ptr %next, !noalias !0 ; MustAlias
  store i32 7, ptr %q ; MayAlias
  %either = select i1 %c, ptr %r, ptr %q
  store i32 8, ptr %either, !noalias !0 ; MayAlias
  %through = load ptr, ptr %r, !noalias !0
  store i32 9, ptr %through, !noalias !0 ; NoAlias
  ret void
}

; Two sets of restrict pointers that are both empty do not keep anything apart.
define void @both_plain(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  store i32 0, ptr %p, !noalias !0 ; this
  store i32 1, ptr %q, !noalias !0 ; MayAlias
  ret void
}

define void @source_still_used(ptr %p, i64 %i) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %next = getelementptr inbounds i8, ptr %r, i64 %i
  store i32 0, ptr %next, !noalias !0 ; this
  store i32 1, ptr %p, !noalias !0 ; NoAlias, but MayAlias for passes
  ret void
}

; Address arithmetic wins over restrict.
define void @same_address(ptr %p) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 0, ptr %r, !noalias !0 ; this
  store i32 1, ptr %p, !noalias !0 ; MustAlias
  ret void
}

define void @escapes(ptr %p, ptr %q, ptr %h, ptr %k) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 0, ptr %r, !noalias !0 ; this
  %before = load ptr, ptr %h, !noalias !0
  store ptr %r, ptr @slot, !noalias !0
  %after = load ptr, ptr %k, !noalias !0
  %result = call ptr @unknown(), !noalias !0
  store i32 1, ptr %before, !noalias !0 ; NoAlias
  store i32 2, ptr %after, !noalias !0 ; MayAlias
  store i32 3, ptr %result, !noalias !0 ; MayAlias
  store i32 4, ptr %q, !noalias !0 ; NoAlias
  ret void
}

define void @escapes_on_a_back_edge(ptr %p, ptr %h) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  br label %loop
loop:
  %loaded = load ptr, ptr %h, !noalias !0
  store i32 0, ptr %r, !noalias !0 ; this
  store i32 1, ptr %loaded, !noalias !0 ; MayAlias
  store ptr %r, ptr @slot, !noalias !0
  br label %loop
}

; A callee can read the variable, though it does not keep its address.
define void @address_is_passed(ptr %p) {
  %var = alloca ptr
  %decl = call ptr @llvm.noalias.decl(ptr %var, i64 0, metadata !0)
  store ptr %p, ptr %var, !noalias !0
  %value = load ptr, ptr %var, !noalias !0
  %r = call ptr @llvm.noalias(ptr %value, ptr %decl, ptr %var, i64 0, metadata !0), !noalias !0
  %copy = call ptr @unknown(ptr captures(none) %var), !noalias !0
  store i32 0, ptr %r, !noalias !0 ; this
  store i32 1, ptr %copy, !noalias !0 ; MayAlias
  ret void
}

define void @objects_differ_by_objid(ptr %p, ptr %q, ptr %h) {
  %first = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %second = call ptr @llvm.noalias.decl(ptr null, i64 8, metadata !0)
  %a = call ptr @llvm.noalias(ptr %p, ptr %first, ptr null, i64 0, metadata !0), !noalias !0
  %b = call ptr @llvm.noalias(ptr %q, ptr %second, ptr null, i64 8, metadata !0), !noalias !0
  %again = call ptr @llvm.noalias(ptr %h, ptr %first, ptr null, i64 0, metadata !0), !noalias !0
  store i32 0, ptr %a, !noalias !0 ; this
  store i32 1, ptr %b, !noalias !0 ; NoAlias
  store i32 2, ptr %again, !noalias !0 ; MayAlias
  ret void
}

define void @objects_differ_by_constant_address(ptr %p, ptr %q, ptr %h, ptr %k) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %b = call ptr @llvm.noalias(ptr %q, ptr %decl, ptr inttoptr (i64 8 to ptr), i64 0, metadata !0), !noalias !0
  %d = call ptr @llvm.noalias(ptr %h, ptr %decl, ptr getelementptr (i8, ptr null, i64 16), i64 0, metadata !0), !noalias !0
  %same = call ptr @llvm.noalias(ptr %k, ptr %decl, ptr getelementptr (i8, ptr null, i64 8), i64 0, metadata !0), !noalias !0
  store i32 0, ptr %r, !noalias !0 ; NoAlias
  store i32 1, ptr %b, !noalias !0 ; this
  store i32 2, ptr %d, !noalias !0 ; NoAlias
  store i32 3, ptr %same, !noalias !0 ; MayAlias
  ret void
}

; q is made from p, so it is based on both.
define void @nested_blocks(ptr %p, ptr %q, i64 %i, i64 %n) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  %inner = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !1)
  %from = getelementptr inbounds i8, ptr %r, i64 %n
  %child = call ptr @llvm.noalias(ptr %from, ptr %inner, ptr null, i64 0, metadata !1), !noalias !2
  store i32 0, ptr %child, !noalias !2 ; this
  %near = getelementptr inbounds i8, ptr %r, i64 %i
  store i32 1, ptr %near, !noalias !2 ; NoAlias, but MayAlias for passes
  store i32 2, ptr %near, !noalias !0 ; MayAlias
  store i32 3, ptr %q, !noalias !0 ; NoAlias
  ret void
}

define void @earlier_execution_of_the_block(ptr %p, ptr %q, ptr %h, i64 %i) {
entry:
  br label %loop
loop:
  %last = phi ptr [ %q, %entry ], [ %r, %loop ]
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %value = getelementptr inbounds i8, ptr %p, i64 %i
  %r = call ptr @llvm.noalias(ptr %value, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 0, ptr %last, !noalias !0 ; this
  store i32 1, ptr %h, !noalias !0 ; MayAlias
  br label %loop
}

define void @provenance(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0), !noalias !0
  store i32 0, ptr %p, ptr_provenance ptr %prov, !noalias !0 ; this
  store i32 1, ptr %q, !noalias !0 ; NoAlias
  store i32 2, ptr %q, ptr_provenance ptr %prov, !noalias !0 ; MayAlias
  store i32 3, ptr %q, ptr_provenance ptr null, !noalias !0 ; NoAlias
  store i32 4, ptr %q, ptr_provenance ptr unknown_provenance, !noalias !0 ; MayAlias
  %guard = call ptr @llvm.noalias.arg.guard(ptr %q, ptr %prov)
  store i32 5, ptr %guard, !noalias !0 ; MayAlias
  store i32 6, ptr %guard, ptr_provenance ptr undef, !noalias !0 ; MayAlias
  store i32 7, ptr %guard, ptr_provenance ptr null, !noalias !0 ; NoAlias
  %plain = call ptr @llvm.noalias.arg.guard(ptr %guard, ptr undef)
  store i32 8, ptr %plain, !noalias !0 ; MayAlias
  store i32 9, ptr %guard, ptr_provenance ptr poison, !noalias !0 ; MayAlias
  ret void
}

; One list holds a stock scope and one of the dialect.
define void @beside_stock_scopes(ptr %p, ptr %q, ptr %h) {
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 0, ptr %q, !noalias !2 ; this
  store i32 1, ptr %r, !noalias !0 ; NoAlias
  store i32 2, ptr %h, !alias.scope !1 ; NoAlias
  store i32 3, ptr %h, !noalias !2 ; MayAlias
  ret void
}

define void @calls(ptr %p, ptr %q, ptr %h) {
  %a = alloca i32
  %decl = call ptr @llvm.noalias.decl(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias(ptr %p, ptr %decl, ptr null, i64 0, metadata !0), !noalias !0
  store i32 0, ptr %r, !noalias !0 ; this
  call void @unknown(ptr %q), !noalias !0 ; NoModRef, but ModRef for passes
  call void @unknown() ; ModRef
  call void @unknown(ptr captures(none) %r), !noalias !0 ; ModRef
  call void @reads(), !noalias !0 ; NoModRef, but Ref for passes
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %h, i64 8, i1 false), !noalias !0 ; NoModRef
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false), !noalias !0 ; Ref
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %q, i64 8, i1 false), !noalias !0 ; Mod
  %length = call i64 @strlen(ptr %q), !noalias !0 ; NoModRef
  call void @unknown(ptr %r), !noalias !0 ; ModRef
  call void @reads(), !noalias !0 ; Ref
  %new = call noalias ptr @unknown(), !noalias !0 ; ModRef
  ret void
}

define void @out_of_reach(ptr noalias %p, i1 %c) {
  %a = alloca i32
  %either = select i1 %c, ptr %a, ptr %p
  store i32 0, ptr %either ; this
  call void @unknown() ; NoModRef
  call void @unknown(ptr captures(none) %a) ; ModRef
  ret void
}

declare ptr @unknown()
declare void @reads() memory(read)
declare i64 @strlen(ptr)

!0 = !{!4}
!1 = !{!5}
!2 = !{!4, !5}
!3 = distinct !{!3, !"f"}
!4 = distinct !{!4, !3, !"f: p"}
!5 = distinct !{!5, !3, !"f: q"}

; A program's own log is not the one in <math.h>.
define void @named_like_a_library_function(ptr %p) {
  store i32 0, ptr %p ; this
  %n = call i32 @log(ptr %p) ; ModRef
  ret void
}

declare i32 @log(ptr)
