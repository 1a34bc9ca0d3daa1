// Package ir reads, changes, checks and writes the textual IR of LLVM 14 to 22,
// with the intrinsics and the ptr_provenance operand of the full-restrict dialect.
//
// [Parse] reads only the top level of a module. A function's body is parsed by
// [Func.Load] and a metadata node on first use. Printing copies the text of
// everything else through, so most of a large file costs one scan, and
// [Func.Revert] undoes all changes to a function at no cost.
//
// Every instruction, parameter and constant is a [Value]. Syntax that no pass
// needs to understand, such as flags and attributes, is kept as written, so
// that IR from a newer LLVM still comes back whole.
//
// A Module and everything in it belong to one goroutine at a time.
package ir
