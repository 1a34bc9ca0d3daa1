; Each function has one fault, on the line that names it.

%opaque = type opaque
%pair = type { i32, ptr }

define void @add_floats(float %f) {
  %x = add float %f, %f ; error: add does not apply to float
  ret void
}

define void @fadd_integers(i32 %i) {
  %x = fadd i32 %i, %i ; error: fadd does not apply to i32
  ret void
}

define void @add_pointers(ptr %p, ptr %q) {
  %x = add ptr %p, %q ; error: add does not apply to ptr
  ret void
}

define void @mixed_operands(i32 %i, i64 %l) {
  %x = add i32 %i, %l ; error: %l has type i64, not i32
  ret void
}

define void @icmp_floats(float %f) {
  %x = icmp eq float %f, %f ; error: icmp does not apply to float
  ret void
}

define void @float_predicate(i32 %i) {
  %x = icmp oeq i32 %i, %i ; error: no such predicate
  ret void
}

define void @no_predicate(float %f) {
  %x = fcmp float %f, %f ; error: no such predicate
  ret void
}

define void @trunc_widens(i32 %i) {
  %x = trunc i32 %i to i64 ; error: trunc cannot turn i32 into i64
  ret void
}

define void @zext_same(i32 %i) {
  %x = zext i32 %i to i32 ; error: zext cannot turn i32 into i32
  ret void
}

define void @zext_vector(<2 x i32> %v) {
  %x = zext <2 x i32> %v to i64 ; error: zext cannot turn
  ret void
}

define void @bitcast_pointer(ptr %p) {
  %x = bitcast ptr %p to i64 ; error: bitcast cannot turn ptr into i64
  ret void
}

define void @bitcast_width(i64 %l) {
  %x = bitcast i64 %l to float ; error: bitcast cannot turn i64 into float
  ret void
}

define void @bitcast_struct({ i32, ptr } %s) {
  %x = bitcast { i32, ptr } %s to i64 ; error: bitcast cannot turn
  ret void
}

define void @bitcast_space(ptr %p) {
  %x = bitcast ptr %p to ptr addrspace(1) ; error: bitcast cannot turn
  ret void
}

define void @same_space(ptr %p) {
  %x = addrspacecast ptr %p to ptr ; error: addrspacecast cannot turn
  ret void
}

define void @constant_cast(ptr %p) {
  store i64 bitcast (ptr @g to i64), ptr %p ; error: bitcast cannot turn ptr into i64
  ret void
}

define void @select_condition(ptr %p, ptr %q, i32 %i) {
  %x = select i32 %i, ptr %p, ptr %q ; error: a select takes a condition
  ret void
}

define void @select_lanes(ptr %p, ptr %q) {
  %x = select <2 x i1> zeroinitializer, ptr %p, ptr %q ; error: a select takes a condition
  ret void
}

define void @load_integer(i64 %l) {
  %x = load i32, i64 %l ; error: the address must point
  ret void
}

define void @load_opaque(ptr %p) {
  %x = load %opaque, ptr %p ; error: a type with a size
  ret void
}

define void @load_metadata(ptr %p) {
  %x = load metadata, ptr %p ; error: no instruction yields
  ret void
}

define void @alloca_opaque() {
  %x = alloca [2 x %opaque] ; error: a type with a size
  ret void
}

define void @alloca_count(float %f) {
  %x = alloca i8, float %f ; error: count must be an integer
  ret void
}

define void @no_ordering(ptr %p) {
  %x = load atomic i32, ptr %p, align 4 ; error: needs an ordering
  ret void
}

define void @stray_ordering(ptr %p) {
  store i32 0, ptr %p seq_cst, align 4 ; error: needs an ordering
  ret void
}

define void @cmpxchg_types(ptr %p) {
  %x = cmpxchg ptr %p, i32 0, i64 1 monotonic monotonic ; error: two values of one type
  ret void
}

define void @alignment(ptr %p) {
  %x = load i32, ptr %p, align 3 ; error: a power of two
  ret void
}

define void @gep_field(ptr %p) {
  %x = getelementptr %pair, ptr %p, i32 0, i32 2 ; error: do not fit the type %pair
  ret void
}

define void @gep_variable_field(ptr %p, i32 %i) {
  %x = getelementptr %pair, ptr %p, i32 0, i32 %i ; error: do not fit the type %pair
  ret void
}

define void @gep_lanes(<2 x i32> %v) {
  %x = getelementptr i8, <4 x ptr> undef, <2 x i32> %v ; error: do not fit the type i8
  ret void
}

define void @extract_index(float %f, <2 x i32> %v) {
  %x = extractelement <2 x i32> %v, float %f ; error: does not fit the vector
  ret void
}

define void @insert_element(i64 %l, <2 x i32> %v) {
  %x = insertelement <2 x i32> %v, i64 %l, i32 0 ; error: does not fit the vector
  ret void
}

define void @variable_mask(<2 x i32> %v) {
  %x = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v ; error: a constant vector
  ret void
}

define void @mask_lane(<2 x i32> %v) {
  %x = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4> ; error: neither vector has
  ret void
}

define void @extract_field({ i32, ptr } %s) {
  %x = extractvalue { i32, ptr } %s, 2 ; error: has no element 2
  ret void
}

define void @null_integer(ptr %p) {
  store i32 null, ptr %p ; error: expected a value of type i32
  ret void
}

define void @bad_float(ptr %p) {
  store float 1.5x, ptr %p ; error: expected a value of type float
  ret void
}

define void @bad_splat(ptr %p) {
  store <2 x i32> splat (i8 1), ptr %p ; error: expected a value of type <2 x i32>
  ret void
}

define void @short_array(ptr %p) {
  store [2 x i8] [i8 1], ptr %p ; error: the number of elements
  ret void
}

define void @returns_value() {
  ret i32 0 ; error: returns another type
}

define void @branch_condition(i32 %i) {
  br i32 %i, label %a, label %a ; error: must be an i1
a:
  ret void
}

define void @switch_float(float %f) {
  switch float %f, label %a [] ; error: a switch takes an integer
a:
  ret void
}

define void @switch_case(i32 %i) {
  switch i32 %i, label %a [ i64 1, label %a ] ; error: a constant of the switch's type
a:
  ret void
}

define void @switch_variable(i32 %i) {
  switch i32 %i, label %a [ i32 %i, label %a ] ; error: a constant of the switch's type
a:
  ret void
}

define void @switch_twice(i32 %i) {
  switch i32 %i, label %a [ i32 -1, label %a i32 4294967295, label %a ] ; error: one case twice
a:
  ret void
}

define void @call_signature() {
  call void (i32) @g(i64 1) ; error: does not fit the callee's type
  ret void
}

define void @stored_assembly(ptr %p) {
  store ptr asm "", "", ptr %p ; error: can only be called
  ret void
}

declare void @g()
