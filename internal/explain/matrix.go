package explain

import (
	"cmp"
	"slices"

	"fullrestrict/internal/naming"
)

// addFunction adds a function's matrix to the report.
func (f *file) addFunction(s *survey) {
	place := f.place(s.fn.Subprogram())
	fn := &Function{Name: naming.Function(s.fn), Place: f.sources.Find(place, s.fn.Subprogram().Get("name").Str()), stages: f.stages[s.fn.Name]}
	for _, x := range s.sites {
		if x.Name != "" {
			fn.Objects = union(fn.Objects, x.Name)
		}
	}
	if !f.isUsers(place) || len(fn.Objects) < 2 && fn.stages == nil {
		return
	}
	fn.Omitted = max(len(fn.Objects)-maxObjects, 0)
	fn.Objects = append([]string{}, fn.Objects[:len(fn.Objects)-fn.Omitted]...)
	fn.Matrix = make([][]Cell, len(fn.Objects))
	for i := range fn.Objects {
		fn.Matrix[i] = slices.Repeat([]Cell{{Relation: ReadOnly}}, len(fn.Objects))
		fn.Matrix[i][i].Relation = Same
	}
	// Accesses that meet in a loop decide a cell, if there are any.
	decided := map[[2]int]int{}
	for _, p := range s.pairs {
		i, j := slices.Index(fn.Objects, p.x.Name), slices.Index(fn.Objects, p.y.Name)
		id, weight := [2]int{min(i, j), max(i, j)}, 1+p.relation.rank()
		if p.inner() != nil {
			weight += 1 + MayAlias.rank()
		}
		if i >= 0 && j >= 0 && i != j && weight > decided[id] {
			cell := Cell{Relation: p.relation}
			if p.relation == MayAlias && p.obstacle == nil && (p.x.shared || p.y.shared) && len(p.answer.Objects) > 0 {
				cell.Reason = "a call reaches one of them together with other memory"
			} else if p.relation == MayAlias {
				cell.Reason = cmp.Or(p.obstacle, &Obstacle{Message: "no restrict pointer covers both"}).Message
			}
			decided[id], fn.Matrix[i][j], fn.Matrix[j][i] = weight, cell, cell
		}
	}
	f.report.Functions = append(f.report.Functions, fn)
}
