; Syntax that clang seldom writes. It prints as it stands here.

%pair = type <{ i8, ptr addrspace(3) }>

$f = comdat any

@g = thread_local(initialexec) addrspace(1) global i128 170141183460469231731687303715884105727, section "s", align 16
@resolved = ifunc void (), ptr @vectors

define void @f(ptr %p, ...) comdat prefix i32 1 personality ptr @h {
  %a = alloca inalloca %pair, i16 2, align 1
  %old = atomicrmw volatile fadd ptr %p, half 0xH3C00 syncscope("agent") seq_cst, align 2
  %both = cmpxchg weak ptr %p, i8 0, i8 1 acq_rel monotonic, align 1
  %won = extractvalue { i8, i1 } %both, 1
  %deep = insertvalue { [2 x i1] } poison, i1 %won, 0, 1
  %next = va_arg ptr %p, double
  %frozen = freeze double %next
  fence syncscope("singlethread") release
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "cold"() ]
  invoke void @h()
          to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %pad = catchpad within %switch [ptr null, i32 64]
  catchret from %pad to label %done

cleanup:
  %tidy = cleanuppad within none []
  cleanupret from %tidy unwind to caller

done:
  musttail call void (ptr, ...) @f(ptr %p, ...)
  ret void
}

define ptr @vectors() {
  %lanes = getelementptr i32, ptr null, <2 x i64> <i64 0, i64 1>
  %wide = add <vscale x 4 x i32> splat (i32 1), zeroinitializer
  %lane = extractelement <2 x ptr> %lanes, i8 1
  ret ptr %lane

ring:
  %x = bitcast ptr %y to ptr
  %y = bitcast ptr %x to ptr
  %z = getelementptr i8, ptr %z, i64 1
  store i8 0, ptr %x
  store i8 0, ptr %z
  br label %ring
}

declare void @h()
declare void @llvm.assume(i1)
