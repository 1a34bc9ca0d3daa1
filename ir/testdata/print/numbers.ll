; Gaps in numbers close, and a blockaddress follows its block. Needless quotes go.

@table = constant [2 x ptr] [ptr blockaddress(@f, %7), ptr blockaddress(@f, %"a b")]
@text = constant [20 x i8] c"blockaddress(@f, %7)"

define i8 @f(ptr %"to", i8) {
  %4 = add i8 %0, 255 ; wraps
  add i8 %4, 1
  indirectbr ptr %to, [label %7, label %"a b"]
7: ret i8 %5
"a b": ret i8 %4
}
; ----- expected -----
@table = constant [2 x ptr] [ptr blockaddress(@f, %4), ptr blockaddress(@f, %"a b")]
@text = constant [20 x i8] c"blockaddress(@f, %7)"

define i8 @f(ptr %to, i8 %0) {
  %2 = add i8 %0, -1
  %3 = add i8 %2, 1
  indirectbr ptr %to, [label %4, label %"a b"]

4:
  ret i8 %3

"a b":
  ret i8 %2
}
