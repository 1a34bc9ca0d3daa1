// Package alias decides whether two memory accesses can touch the same byte,
// from stock metadata, from their addresses, and from the restrict pointers of
// the full-restrict dialect.
//
// # Why an answer is sound
//
// Each access is traced back along its provenance. A path ends at a root, such
// as a parameter or a load, and passes some restrict pointers on the way. Two
// accesses are apart if every path of one is separated from every path of the
// other, and a restrict pointer P separates two paths if all of this holds:
//
//   - One path passes P in the present execution of P's block. A value that a
//     phi carries over from an earlier execution does not count.
//   - P's promise is in force at both accesses.
//   - The other path cannot be based on P: it passes no pointer that may be P,
//     and its root is no load, call or inttoptr that P may have escaped before.
//   - If P's declaration is out of sight, the other access is one of the few
//     that such a pointer promises to avoid.
//
// An answer is about two accesses in one execution of each block that it relies
// on, which [Answer.Objects] lists. It says nothing about an access in one
// iteration of a loop and an access in the next, if such a block starts in
// between. Stock metadata does claim that, so lowering has more to check.
//
// [Analysis.Alias] gives the dialect's own answer. Passes use [Analysis.Apart],
// which also holds back where real code often breaks its promises harmlessly.
package alias
