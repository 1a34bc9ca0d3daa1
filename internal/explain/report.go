// Package explain is fullrestrict explain: what each restrict bought, why not
// more, and what else would help.
//
// Nothing in a report is estimated. The verdicts on declarations come from
// watching the compiler's own pipeline use or drop each fact (survey.go,
// verdict.go). Those on loops come from LLVM's remarks on three builds: plain
// clang's, ours, and ours with the advice applied (remarks.go, plan.go,
// trial.go, advice.go).
package explain

import (
	"fmt"
	"slices"
	"strings"

	"fullrestrict/internal/diagnostic"
)

// A Report is all that was found in some source files.
type Report struct {
	Summary      Summary        `json:"summary"`
	Declarations []*Declaration `json:"declarations"`
	Loops        []*Loop        `json:"loops"`
	Functions    []*Function    `json:"functions"`
	// Notices says where the report differs from the build, and Failures which files it lacks.
	Notices  []string  `json:"notices,omitempty"`
	Failures []Failure `json:"failures,omitempty"`

	sources *diagnostic.Sources
}

// A Summary counts the parts of a report.
type Summary struct {
	Files      int `json:"files"`
	Used       int `json:"used"`
	PartlyUsed int `json:"partlyUsed"`
	Unused     int `json:"unused"`
	Loops      int `json:"loops"`
	Improved   int `json:"improved"`
	HeldBack   int `json:"heldBack"`
}

// A Failure is a file that could not be explained.
type Failure struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

// A Status says how much of a restrict's promise reached the optimiser.
type Status string

// The statuses.
const (
	Used       Status = "used"
	PartlyUsed Status = "partly-used"
	Unused     Status = "unused"
)

// Words returns the status as prose.
func (s Status) Words() string { return strings.ReplaceAll(string(s), "-", " ") }

// A Declaration is a variable or a member that is declared with restrict.
type Declaration struct {
	Name string `json:"name"`
	// Kind is "parameter", "local", "member" or "global".
	Kind   string           `json:"kind"`
	Place  diagnostic.Place `json:"place"`
	Status Status           `json:"status"`
	// Reason is the status's grounds in one line.
	Reason string `json:"reason"`
	// ApartFrom lists what it is known not to overlap, thanks to restrict.
	ApartFrom []string   `json:"apartFrom,omitempty"`
	Obstacles []Obstacle `json:"obstacles,omitempty"`

	key key
	// novel is set if it gave LLVM something that clang does not.
	novel bool
	idle  idleness
	// looped is set if it is used in a loop.
	looped bool
	// annotated is set once annotate has marked a read of it.
	annotated bool
	// views holds the restrict pointers that are read through this pointer or reference to one.
	views []*Declaration
}

// An Obstacle is a reason why a promise was not used.
type Obstacle struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Blame is the line that stands in the way.
	Blame  diagnostic.Note `json:"blame,omitzero"`
	Advice string          `json:"advice"`

	depth int // of the loop that it is in
}

// A Loop is a loop of the source.
type Loop struct {
	Place    diagnostic.Place `json:"place"`
	EndLine  int              `json:"endLine"`
	Function string           `json:"function"`
	// Algorithm is the standard algorithm, if the loop is in one and Place is its call.
	Algorithm string `json:"algorithm,omitempty"`
	// Clang and Ours are what LLVM made of it without and with fullrestrict.
	Clang Outcome `json:"clang"`
	Ours  Outcome `json:"fullrestrict"`
	// Gains and Losses are the differences, in words.
	Gains    []string  `json:"gains,omitempty"`
	Losses   []string  `json:"losses,omitempty"`
	HeldBack *HeldBack `json:"heldBack,omitempty"`
}

// HeldBack says how aliasing still costs a loop.
type HeldBack struct {
	// Overlaps lists the pairs that may overlap, as "'a' and 'b'".
	Overlaps []string `json:"overlaps"`
	// Needs lists the pointers that would need restrict.
	Needs []Need `json:"needs,omitempty"`
	// WouldGain is what LLVM did with the loop when they were given it.
	WouldGain []string `json:"wouldGain,omitempty"`
	// Obstacles says why the restrict that the loop has is not enough.
	Obstacles []Obstacle `json:"obstacles,omitempty"`
	Advice    string     `json:"advice"`
}

// A Need is a pointer that would need restrict.
type Need struct {
	Name string `json:"name"`
	// Place is its declaration. There is none if restrict cannot be added there.
	Place diagnostic.Place `json:"place,omitzero"`
}

// A Function says who may alias whom in one function.
type Function struct {
	Name  string           `json:"name"`
	Place diagnostic.Place `json:"place"`
	// Objects names the rows and the columns of Matrix.
	Objects []string `json:"objects"`
	Matrix  [][]Cell `json:"matrix"`
	// Omitted counts the objects past the matrix's limit.
	Omitted int `json:"omitted,omitempty"`

	stages []stage
}

// A Relation is how two objects stand to each other.
type Relation string

// The relations, from the least to the most telling.
const (
	Same      Relation = "same"      // one object, or two names for it
	ReadOnly  Relation = "read-only" // neither is written
	Different Relation = "different" // by address or by type
	Apart     Relation = "apart"     // by restrict
	MayAlias  Relation = "may-alias"
)

func (r Relation) rank() int {
	return slices.Index([]Relation{Same, ReadOnly, Different, Apart, MayAlias}, r)
}

// A Cell is one entry of a function's matrix.
type Cell struct {
	Relation Relation `json:"relation"`
	Reason   string   `json:"reason,omitempty"`
}

// merge adds another file's findings. A header's declaration gathers the
// evidence of every file. Its loops and functions keep the most telling one's.
func (r *Report) merge(other *Report, index *reportIndex) {
	r.Summary.Files++
	r.Notices = union(r.Notices, other.Notices...)
	for _, d := range other.Declarations {
		if old := index.declarations[d.key]; old != nil {
			old.absorb(d)
		} else {
			index.declarations[d.key], r.Declarations = d, append(r.Declarations, d)
		}
	}
	for _, l := range other.Loops {
		if old := index.loops[l.Place]; old == nil {
			index.loops[l.Place], r.Loops = l, append(r.Loops, l)
		} else if !old.Notable() {
			*old = *l
		}
	}
	for _, f := range other.Functions {
		if id := f.Place.String() + f.Name; !index.functions[id] {
			index.functions[id], r.Functions = true, append(r.Functions, f)
		}
	}
}

type reportIndex struct {
	declarations map[key]*Declaration
	loops        map[diagnostic.Place]*Loop
	functions    map[string]bool
}

// Notable reports whether there is anything to say of the loop.
func (l *Loop) Notable() bool { return len(l.Gains)+len(l.Losses) > 0 || l.HeldBack != nil }

// finish passes the verdicts, sorts and counts.
func (r *Report) finish() {
	slices.SortStableFunc(r.Declarations, func(x, y *Declaration) int { return x.Place.Compare(y.Place) })
	slices.SortStableFunc(r.Loops, func(x, y *Loop) int { return x.Place.Compare(y.Place) })
	slices.SortStableFunc(r.Functions, func(x, y *Function) int { return x.Place.Compare(y.Place) })
	counts := map[Status]int{}
	for _, d := range r.Declarations {
		d.judge()
		counts[d.Status]++
	}
	s := &r.Summary
	s.Used, s.PartlyUsed, s.Unused, s.Loops = counts[Used], counts[PartlyUsed], counts[Unused], len(r.Loops)
	for _, l := range r.Loops {
		if len(l.Gains) > 0 {
			s.Improved++
		}
		if l.HeldBack != nil {
			s.HeldBack++
		}
	}
}

func (s Summary) String() string {
	return fmt.Sprintf("%s: %d used, %d partly used, %d unused. %s: %d better than with clang, %d held back by aliasing.",
		count(s.Used+s.PartlyUsed+s.Unused, "restrict declaration"), s.Used, s.PartlyUsed, s.Unused, count(s.Loops, "loop"), s.Improved, s.HeldBack)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// union appends the items that a list lacks.
func union[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// enumerate joins phrases as prose, and counts those past the first few.
func enumerate(items []string) string {
	const shown = 6
	if len(items) > shown {
		items = append(items[:shown-1:shown-1], fmt.Sprint(len(items)-shown+1, " more"))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
