; Debug records and debug intrinsics, with typed pointers.

%0 = type { i32, %0* }

define i32 @f(%0* %p, i32 %n) !dbg !0 {
  call void @llvm.dbg.value(metadata !DIArgList(i32 %n, i32 %x), metadata !1, metadata !DIExpression(DW_OP_LLVM_arg, 0)), !dbg !2
  %q = getelementptr inbounds %0, %0* %p, i64 0, i32 0, !dbg !2
    #dbg_declare(i32* %q, !1, !DIExpression(), !2)
  %x = load i32, i32* %q, align 4, !range !{i32 0, i32 9}
  switch i32 %x, label %1 [
    i32 1, label %1
    i32 2, label %1
  ]

1:
  %y = phi i32 [ %x, %0 ], [ %x, %0 ], [ %x, %0 ]
    #dbg_label(!1, !2)
  ret i32 %y
}

declare void @llvm.dbg.value(metadata, metadata, metadata) #0

attributes #0 = { nounwind "key"="}" alignstack=8 }

!0 = distinct !DISubprogram(name: "f", file: !3, line: 1, flags: DIFlagPrototyped | DIFlagArtificial)
!1 = !DILocalVariable(name: "x", scope: !0, line: 2)
!2 = !DILocation(line: 2, column: 7, scope: !0)
!3 = !DIFile(filename: "caf\C3\A9.c", directory: "/src")
