; Each function has one fault, on the line that names it.

define void @undefined_value() {
  %x = add i32 %y, 1 ; error: undefined value %y
  ret void
}

define void @undefined_block() {
  br label %nowhere ; error: undefined block %nowhere
}

define void @undefined_global() {
  call void @missing() ; error: undefined global @missing
  ret void
}

define void @undefined_node(ptr %p) {
  store i32 0, ptr %p, !tbaa !9 ; error: undefined metadata !9
  ret void
}

define void @defined_twice() {
  %x = add i32 1, 1
  %x = add i32 1, 1 ; error: %x is defined twice
  ret void
}

define void @number_goes_back() {
  %5 = add i32 1, 1
  %3 = add i32 1, 1 ; error: expected the number 6
  ret void
}

define void @named_store(ptr %p) {
  %x = store i32 0, ptr %p ; error: cannot have a name
  ret void
}

define void @unknown_opcode() {
  %x = frobnicate i32 1 ; error: expected an instruction, found "frobnicate"
  ret void
}

define void @own_operand() {
  %x = add i32 %x, 1 ; error: not defined on every path
  ret void
}

define void @one_path(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = add i32 1, 1
  br label %b
b:
  %y = add i32 %x, 1 ; error: not defined on every path
  ret void
}

define void @to_entry() {
entry:
  br label %entry ; error: the entry block cannot be branched to
}

define void @late_phi() {
  br label %a
a:
  %x = add i32 1, 1
  %y = phi i32 [ 0, %0 ] ; error: phis must come first
  ret void
}

define void @missing_edge(i1 %c) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %x = phi i32 [ 0, %a ] ; error: one value for each edge
  ret void
}

define void @wrong_edge(i1 %c) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %x = phi i32 [ 0, %a ], [ 0, %a ] ; error: one value for each edge
  ret void
}

define void @two_values(i1 %c) {
  br i1 %c, label %a, label %a
a:
  %x = phi i32 [ 0, %0 ], [ 1, %0 ] ; error: two values for one block
  ret void
}

define void @result_on_unwind() personality ptr @g {
  %x = invoke i32 @g() to label %a unwind label %b
a:
  ret void
b:
  %e = landingpad ptr cleanup
  %y = add i32 %x, 1 ; error: not defined on every path
  ret void
}

define void @unwind_to_plain() personality ptr @g {
  invoke void @g() to label %a unwind label %a ; error: must unwind to an exception pad
a:
  ret void
}

define void @branch_to_pad() personality ptr @g {
  br label %a ; error: only an unwind edge
a:
  %e = landingpad ptr cleanup
  ret void
}

define void @short_record(i32 %i) {
  #dbg_value(i32 %i, !0) ; error: takes a value, a variable and an expression
  ret void
}

define void @empty_label() {
  call void @llvm.dbg.label() ; error: a debug label takes one node
  ret void
}

declare void @g()

!0 = !{}
