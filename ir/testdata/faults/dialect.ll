; Each function has one fault, on the line that names it.

define void @two_scopes() {
  %d = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !2) ; error: exactly one scope
  ret void
}

define void @no_scope(ptr %p) {
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr null, ptr null, i64 0, metadata !{}) ; error: exactly one scope
  ret void
}

define void @string_scope(ptr %p) {
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr null, ptr null, i64 0, metadata !"p") ; error: exactly one scope
  ret void
}

define void @scope_without_domain(ptr %p) {
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr null, ptr null, i64 0, metadata !{!5}) ; error: a scope with its domain
  ret void
}

define void @stock_two_scopes() {
  call void @llvm.experimental.noalias.scope.decl(metadata !2) ; error: exactly one scope
  ret void
}

define void @other_objid(ptr %p) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr %decl, ptr null, i64 8, metadata !0) ; error: the objId 8 differs from the decl's, 0
  ret void
}

define void @other_scope(ptr %p) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr %decl, ptr null, i64 0, metadata !1) ; error: the scope differs from the decl's
  ret void
}

define void @provenance_other_scope(ptr %p) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias.p0(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !1) ; error: the scope differs from the decl's
  ret void
}

define void @guard_other_scope(ptr %p) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %r = call ptr @llvm.noalias.copy.guard.p0(ptr %p, ptr %decl, metadata !{}, metadata !1) ; error: the scope differs from the decl's
  ret void
}

define void @variable_objid(ptr %p, i64 %l) {
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr null, ptr null, i64 %l, metadata !0) ; error: a constant i32 or i64
  ret void
}

define void @not_a_decl(ptr %p, ptr %q) {
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr %q, ptr null, i64 0, metadata !0) ; error: must be an llvm.noalias.decl or null
  ret void
}

define void @broken_decl_comes_later(ptr %p) {
  br label %b
a:
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr %d, ptr null, i64 0, metadata !0)
  ret void
b:
  %d = call ptr @llvm.noalias.decl.none() ; error: takes 3 operands, not 0
  br label %a
}

define void @integer_value(i32 %i) {
  %r = call i32 @llvm.noalias.i32(i32 %i, ptr null, ptr null, i64 0, metadata !0) ; error: must return a pointer
  ret void
}

define void @integer_address(ptr %p) {
  %r = call ptr @llvm.noalias.odd(ptr %p, ptr null, i64 0, i64 0, metadata !0) ; error: operand 3 of llvm.noalias must be a pointer
  ret void
}

define void @value_as_scope(ptr %p) {
  %r = call ptr @llvm.noalias.p0(ptr %p, ptr null, ptr null, i64 0, metadata ptr %p) ; error: operand 5 of llvm.noalias must be metadata
  ret void
}

define void @other_result(ptr %p, ptr %q) {
  %r = call ptr addrspace(1) @llvm.noalias.arg.guard.p1(ptr %p, ptr %q) ; error: the type of the first operand
  ret void
}

define void @invoked(ptr %p, ptr %q) personality ptr @g {
  %r = invoke ptr @llvm.noalias.arg.guard.p0(ptr %p, ptr %q) to label %a unwind label %b ; error: must be a plain call
b:
  %e = landingpad ptr cleanup
  unreachable
a:
  ret void
}

define void @address_taken(ptr %p) {
  store ptr @llvm.noalias.p0, ptr %p ; error: an intrinsic can only be called
  ret void
}

define void @provenance_loaded(ptr %p) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias.p0(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0)
  %x = load i32, ptr %prov ; error: cannot stand on the computation path
  ret void
}

define void @provenance_stored(ptr %p, ptr %q) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias.p0(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0)
  store ptr %prov, ptr %q, ptr_provenance ptr %prov ; error: cannot stand on the computation path
  ret void
}

define void @provenance_passed(ptr %p) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias.p0(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0)
  call void @g(ptr %prov) ; error: cannot stand on the computation path
  ret void
}

define void @provenance_compared(ptr %p) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias.p0(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0)
  %x = icmp eq ptr %prov, null ; error: cannot stand on the computation path
  ret void
}

define void @provenance_as_value(ptr %p) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias.p0(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0)
  %x = call ptr @llvm.noalias.arg.guard.p0(ptr %prov, ptr %p) ; error: cannot stand on the computation path
  ret void
}

define void @provenance_through_select(ptr %p, ptr %q, i1 %c) {
  %decl = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0)
  %prov = call ptr @llvm.provenance.noalias.p0(ptr %p, ptr %decl, ptr null, ptr undef, i64 0, metadata !0)
  %x = select i1 %c, ptr %prov, ptr %q
  %y = getelementptr i8, ptr %x, i64 1
  %z = ptrtoint ptr %y to i64 ; error: cannot stand on the computation path
  ret void
}

define void @unknown_provenance_loaded() {
  %x = load i32, ptr unknown_provenance ; error: cannot stand on the computation path
  ret void
}

define void @integer_provenance(ptr %p) {
  %x = load i32, ptr %p, ptr_provenance i64 0 ; error: ptr_provenance must be a pointer
  ret void
}

define void @two_provenances(ptr %p, ptr %q) {
  %x = load i32, ptr %p, ptr_provenance ptr %p, ptr_provenance ptr %q ; error: expected 'align' or an attachment
  ret void
}

define void @scope_for_list(ptr %p) {
  store i32 0, ptr %p, !noalias !3 ; error: !noalias must be a list of scopes
  ret void
}

define void @numbers_for_list(ptr %p) {
  store i32 0, ptr %p, !alias.scope !{i32 1} ; error: !alias.scope must be a list of scopes
  ret void
}

define void @path_of_text(ptr %p) {
  %r = call ptr @llvm.noalias.copy.guard.p0(ptr %p, ptr null, metadata !{!{!"a"}}, metadata !0) ; error: the layout must be
  ret void
}

define void @negative_index(ptr %p) {
  %r = call ptr @llvm.noalias.copy.guard.p0(ptr %p, ptr null, metadata !{!{i64 -2}}, metadata !0) ; error: the layout must be
  ret void
}

define void @half_a_triple(ptr %p) {
  %r = call ptr @llvm.noalias.copy.guard.p0(ptr %p, ptr null, metadata !{i64 8, i64 0}, metadata !0) ; error: the layout must be
  ret void
}

define void @layout_holds_itself(ptr %p) {
  %r = call ptr @llvm.noalias.copy.guard.p0(ptr %p, ptr null, metadata !6, metadata !0) ; error: the layout must be
  ret void
}

define void @marker_on_integer() {
  call void @llvm.lifetime.start.i64(i64 4) ; error: must be a pointer
  ret void
}

define void @short_memcpy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0(ptr %p, ptr %q) ; error: llvm.memcpy takes 4 operands, not 2
  ret void
}

define void @two_unknown_scopes() !noalias !2 { ; error: exactly one scope, its unknown scope
  ret void
}

define void @declared_unknown_scope() !noalias !0 {
  %d = call ptr @llvm.noalias.decl.p0(ptr null, i64 0, metadata !0) ; error: unknown scope cannot have a decl
  ret void
}

define void @llvm.defined() { ; error: an intrinsic cannot have a body
  ret void
}

declare void @g(ptr)
declare ptr @llvm.noalias.p0(ptr, ptr, ptr, i64, metadata)

!0 = !{!3}
!1 = !{!4}
!2 = !{!3, !4}
!3 = distinct !{!3, !5, !"p"}
!4 = distinct !{!4, !5, !"q"}
!5 = distinct !{!5, !"domain"}
!6 = !{i64 8, i64 0, !6, i64 1}
