package sanitize

import (
	"slices"

	"fullrestrict/ir"
)

// promote turns the scalar stack slots that are only loaded and stored into registers.
func promote(f *ir.Func) {
	cfg := ir.NewCFG(f)
	f.RemoveBlocks(func(b *ir.Block) bool { return !cfg.Reachable(b) && !b.AddressTaken })
	cfg = ir.NewCFG(f)
	frontiers := cfg.Frontiers()
	current, phis := map[*ir.Value]*ir.Value{}, map[*ir.Value]*ir.Value{}
	var slots, added []*ir.Value
	for slot := range f.Entry().Instrs() {
		if slot.Op != ir.OpAlloca || len(slot.Args) > 0 || slot.Elem.IsAggregate() || slices.ContainsFunc(slot.Uses(), func(u ir.Use) bool {
			v := u.User
			if v.Op == ir.OpBitcast {
				return slices.ContainsFunc(v.Uses(), func(u ir.Use) bool { return !u.User.IsLifetime() })
			}
			return !v.IsDebug() && !v.IsLifetime() && (!v.IsSimple() || v.AddrIndex() != int(u.Index) || v.AccessType() != slot.Elem)
		}) {
			continue
		}
		current[slot], slots = f.Module.Undef(slot.Elem), append(slots, slot)
		var work []*ir.Block
		for _, u := range slot.Uses() {
			if u.User.Op == ir.OpStore {
				work = append(work, u.User.Block)
			}
		}
		for has := map[*ir.Block]bool{}; len(work) > 0; work = work[1:] {
			for _, b := range frontiers[work[0].ID] {
				if !has[b] {
					phi := b.NewPhi(slot.Elem)
					has[b], phis[phi], work, added = true, slot, append(work, b), append(added, phi)
				}
			}
		}
	}
	var rename func(b *ir.Block)
	rename = func(b *ir.Block) {
		var undo [][2]*ir.Value
		for v := range b.Instrs() {
			if slot := phis[v]; slot != nil {
				undo, current[slot] = append(undo, [2]*ir.Value{slot, current[slot]}), v
			} else if slot := v.Addr(); current[slot] != nil && v.Op == ir.OpLoad {
				v.Replace(current[slot])
			} else if current[slot] != nil {
				undo, current[slot] = append(undo, [2]*ir.Value{slot, current[slot]}), v.Args[0]
				v.Remove()
			} else if v.IsLifetime() && current[v.Marked().StripCasts()] != nil {
				v.Remove()
			}
		}
		for _, succ := range b.Succs() {
			for phi := range succ.Phis() {
				if slot := phis[phi]; slot != nil {
					phi.AddIncoming(current[slot], b)
				}
			}
		}
		for _, child := range cfg.Children(b) {
			rename(child)
		}
		for _, u := range slices.Backward(undo) {
			current[u[0]] = u[1]
		}
	}
	rename(f.Entry())
	for _, slot := range slots {
		for _, u := range slices.Clone(slot.Uses()) {
			u.User.Remove()
		}
		slot.Remove()
	}
	live := map[*ir.Value]bool{}
	var keep func(v *ir.Value)
	keep = func(v *ir.Value) {
		if phis[v] != nil && !live[v] {
			live[v] = true
			for _, arg := range v.Args {
				keep(arg)
			}
		}
	}
	for _, phi := range added {
		if slices.ContainsFunc(phi.Uses(), func(u ir.Use) bool { return phis[u.User] == nil }) {
			keep(phi)
		}
	}
	for _, phi := range added {
		if !live[phi] {
			phi.Remove()
		}
	}
}
