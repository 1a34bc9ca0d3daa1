package explain

// This file reads what LLVM did to each loop.

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
)

// An Outcome is what LLVM made of a loop, over all its inlined copies and template instances.
type Outcome struct {
	// Vectorised counts the copies that became vector loops, and Width is the widest.
	Vectorised int `json:"vectorised"`
	Width      int `json:"width,omitempty"`
	// OverlapChecks counts the copies that first test at run time whether their pointers overlap.
	OverlapChecks int `json:"overlapChecks"`
	// Hoisted counts the loads that were moved out, and Promoted the objects that stay in registers while it writes them.
	Hoisted  int `json:"loadsHoisted"`
	Promoted int `json:"storesPromoted"`
	// Packed counts the runs of stores in its body that became vector stores.
	Packed int `json:"storesPacked"`
	// Replaced is the memcpy, memmove or memset that took its place.
	Replaced string `json:"replacedBy,omitempty"`
	// Refusal is the vectoriser's reason for leaving it.
	Refusal string `json:"notVectorisedBecause,omitempty"`

	// aliasing is set if that reason is one that only aliasing gives.
	aliasing bool
}

// promotion names the remark on an object that stays in a register. LLVM gives it even if the loop still stores every value.
const promotion = "PromoteLoopAccessesToScalar"

// A remark is one document of LLVM's optimisation record.
type remark struct {
	Pass     string `yaml:"Pass"`
	Name     string `yaml:"Name"`
	Function string `yaml:"Function"`
	Loc      struct {
		File   string `yaml:"File"`
		Line   int    `yaml:"Line"`
		Column int    `yaml:"Column"`
	} `yaml:"DebugLoc"`
	Args []struct {
		String   string `yaml:"String"`
		Width    string `yaml:"VectorizationFactor"`
		Function string `yaml:"NewFunction"`
	} `yaml:"Args"`
}

// An observation is what one run of LLVM's optimiser said and did.
type observation struct {
	remarks []remark
	optimised
}

// observe runs the optimiser. It changes nothing of f, and so may run beside other work.
func (f *file) observe(loops *sourceLoops, text []byte) (*observation, error) {
	text, record, err := f.unit.Observe(text, "^(loop-vectorize|licm|slp-vectorizer|loop-idiom)$")
	if err != nil {
		return nil, err
	}
	o := &observation{}
	for document := range bytes.SplitSeq(record, []byte("\n...\n")) {
		// Most of a record is about arithmetic that was hoisted, and things that were not done.
		hoisted := bytes.Contains(document, []byte(" Hoisted\n"))
		if len(document) == 0 || bytes.HasPrefix(document, []byte("--- !Missed")) || hoisted && !bytes.Contains(document, []byte(" load\n")) {
			continue
		}
		var r remark
		if err := yaml.Unmarshal(document, &r); err != nil {
			return nil, fmt.Errorf("LLVM's remarks: %w", err)
		}
		o.remarks = append(o.remarks, r)
	}
	wanted := map[string]bool{}
	for _, r := range o.remarks {
		wanted[r.Function] = wanted[r.Function] || r.Name == promotion || len(loops.bySymbol) > 0 && strings.HasPrefix(r.Pass, "loop-")
	}
	o.optimised, err = readOptimised(text, wanted)
	return o, err
}

// outcomes shares an observation out among the loops.
func (f *file) outcomes(loops *sourceLoops, o *observation) map[*Loop]*Outcome {
	outcomes, files, surveys := map[*Loop]*Outcome{}, map[string]string{}, map[string]*survey{}
	for _, l := range loops.all {
		outcomes[l] = &Outcome{}
	}
	for id, path := range f.paths {
		files[id[1]] = max(files[id[1]], path)
	}
	for _, s := range slices.Concat(f.actual, f.plain) {
		surveys[ir.Unquote(s.fn.Name)] = s
	}
	type event struct {
		loop           *Loop
		name, function string
		place          diagnostic.Place
	}
	seen := map[event]bool{}
	placeOf := func(at ir.Location) diagnostic.Place {
		return diagnostic.Place{File: files[at.File], Line: at.Line, Column: at.Column}
	}
	// A promotion that left a store in its line has only hoisted the load.
	storeIn := func(l *Loop, function string, place diagnostic.Place) event {
		return event{loop: l, function: function, place: diagnostic.Place{File: place.File, Line: place.Line}}
	}
	left := map[event]int{}
	for _, s := range o.stores {
		left[storeIn(loops.byStart[placeOf(s.loop)], s.function, placeOf(s.at))]++
	}
	for _, r := range o.remarks {
		place := diagnostic.Place{File: files[r.Loc.File], Line: r.Loc.Line, Column: r.Loc.Column}
		targets := []*Loop{loops.innermost(place)}
		if s := surveys[r.Function]; targets[0] == nil && !f.isUsers(place) && strings.HasPrefix(r.Pass, "loop-") {
			targets = f.ofLibrary(loops, o, r)
		} else if targets[0] == nil && s != nil && r.Pass != "loop-vectorize" { // it was inlined into a loop
			for i, start := range s.around[place] {
				if i == 0 || r.Pass != "loop-idiom" { // a store that became a call has replaced its own loop only
					targets = append(targets, loops.byStart[start])
				}
			}
		}
		for _, l := range targets {
			e := event{loop: l, name: r.Name, place: place}
			if r.Name == "Vectorized" {
				e.function = r.Function
			}
			if l == nil || seen[e] {
				continue
			}
			seen[e] = true
			if store := storeIn(l, r.Function, place); r.Name == promotion && left[store] > 0 {
				left[store]--
				outcomes[l].Hoisted++
			} else {
				outcomes[l].add(r)
			}
		}
	}
	for _, function := range slices.Sorted(maps.Keys(o.checked)) {
		var checked []*Loop
		for _, start := range o.checked[function] {
			if place := f.place(f.usersLoc(start)); f.isUsers(place) {
				checked = union(checked, loops.innermostOf(place, func(l *Loop) bool { return outcomes[l].Vectorised > 0 }))
			} else {
				checked = union(checked, loops.bySymbol[function]...)
			}
		}
		for _, l := range checked {
			if l != nil {
				outcomes[l].OverlapChecks++
			}
		}
	}
	return outcomes
}

// width returns the lanes of a loop that was vectorised.
func (r remark) width() (lanes int) {
	for _, arg := range r.Args {
		n, _ := strconv.Atoi(strings.TrimPrefix(arg.Width, "vscale x "))
		lanes += n
	}
	return lanes
}

func (o *Outcome) add(r remark) {
	var text, function string
	for _, arg := range r.Args {
		text, function = text+arg.String, function+arg.Function
	}
	reason, refused := strings.CutPrefix(text, "loop not vectorized: ")
	switch {
	case r.Pass == "loop-vectorize" && r.Name == "Vectorized":
		o.Vectorised, o.Width, o.Refusal, o.aliasing = o.Vectorised+1, max(o.Width, r.width()), "", false
	case r.Pass == "loop-vectorize" && refused && o.Vectorised == 0:
		reason, _, _ = strings.Cut(strings.ReplaceAll(reason, "\n", ". "), ". ")
		aliasing := slices.Contains([]string{"CantIdentifyArrayBounds", "CantCheckMemDepsAtRunTime", "CantReorderMemOps"}, r.Name)
		if o.Refusal == "" || aliasing {
			o.Refusal, o.aliasing = strings.ToLower(reason), aliasing
		}
	case r.Name == "Hoisted":
		o.Hoisted++
	case r.Name == promotion:
		o.Promoted++
	case r.Name == "StoresVectorized":
		o.Packed++
	case r.Pass == "loop-idiom" && function != "":
		o.Replaced = naming.Plain(function)
	}
}

// gainsOver says in words what an outcome has that another lacks.
func (o Outcome) gainsOver(old Outcome) (gains []string) {
	switch {
	case o.Replaced != "" && o.Replaced != old.Replaced && old.Replaced != "memcpy":
		gains = append(gains, "replaced by "+o.Replaced)
	case old.Replaced != "" && o.Replaced == "":
		return nil
	case o.Vectorised > 0 && old.Vectorised == 0 && o.OverlapChecks > 0:
		gains = append(gains, fmt.Sprintf("vectorised (width %d) behind overlap checks", o.Width))
	case o.Vectorised > 0 && old.Vectorised == 0:
		gains = append(gains, fmt.Sprintf("vectorised (width %d)", o.Width))
	case o.Vectorised > 0 && o.OverlapChecks == 0 && old.OverlapChecks > 0:
		gains = append(gains, "overlap checks gone")
	case o.Vectorised >= old.Vectorised && o.OverlapChecks < old.OverlapChecks:
		gains = append(gains, "overlap checks gone from some inlined copies")
	}
	if n := o.Hoisted - old.Hoisted; n > 0 && old.Promoted <= o.Promoted {
		gains = append(gains, count(n, "load")+" hoisted")
	}
	if n := o.Promoted - old.Promoted; n > 0 {
		gains = append(gains, count(n, "store")+" moved out")
	}
	if o.Packed > old.Packed && old.Vectorised == 0 && o.Vectorised == 0 {
		gains = append(gains, "stores packed into vectors")
	}
	return gains
}

// lossesFrom says what plain clang does to the loop that we do not. Hoisted
// loads do not count, since our own passes remove loads before LLVM can remark on them.
func (o Outcome) lossesFrom(old Outcome) []string {
	switch {
	case o.Replaced != "" || o.Packed > old.Packed:
	case old.Vectorised > 0 && o.Vectorised == 0 && o.Refusal != "":
		return []string{"no longer vectorised (" + o.Refusal + ")"}
	case old.Vectorised > 0 && old.OverlapChecks == 0 && o.OverlapChecks > 0:
		return []string{"overlap checks added"}
	}
	return nil
}

// String says how the loop comes out.
func (o Outcome) String() string {
	switch {
	case o.Replaced != "":
		return "replaced by " + o.Replaced
	case o.Vectorised > 0 && o.OverlapChecks > 0:
		return fmt.Sprintf("vectorised (width %d) behind run-time overlap checks", o.Width)
	case o.Vectorised > 0:
		return fmt.Sprintf("vectorised (width %d)", o.Width)
	case o.Refusal != "":
		return "not vectorised (" + o.Refusal + ")"
	}
	return "not vectorised"
}
