// Package bench measures the product beside other compilers. It only reports:
// the one thing that makes it fail is two builds that disagree on a result.
//
// Each section is one file with one function, and one row of [Sections].
package bench

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"text/tabwriter"

	"fullrestrict/internal/harness"
)

// A Section is one group of measurements.
type Section struct {
	Name, Title string
	Run         func(*Bench) error
}

// Sections lists what `make bench` prints, in order.
var Sections = []Section{
	{"kernels", "Kernels: time as a multiple of clang's with restrict parameters", kernels},
	{"more", "More kernels: time as a multiple of clang's on the same source", moreKernels},
	{"lto", "Helpers in another file, under LTO: time as a multiple of clang's", helpersElsewhere},
	{"compiling", "Compiling one file: wall-clock milliseconds", compiling},
	{"programs", "Real programs: wall-clock seconds to build, and CPU seconds to run", programs},
	{"sanitizers", "Sanitizers: multiples of plain clang", sanitizers},
	{"explaining", "fullrestrict explain and -Wrestrict: CPU seconds", explaining},
	{"reading", "fullrestrict opt: parse, verify and print, beside LLVM's opt -S", reading},
	{"scaling", "fullrestrict opt --passes=default: the cost of ten times the input", scaling},
}

// A Bench is the setting that sections run in.
type Bench struct {
	Root    string // the checkout
	Binary  string // fullrestrict
	Scratch string // a folder for the section, removed afterwards
	Ours    harness.Compiler
	Clang   harness.Compiler   // the clang under Ours
	Others  []harness.Compiler // more compilers to show beside them
	Flags   []string           // the flag sets for kernels
	Only    *regexp.Regexp     // the kernels and programs to measure
	Each    bool               // print a row for each kernel
	Rounds  int                // each time is the best of this many
	Out     io.Writer
}

// Compilers returns Ours, Clang and the others, in that order.
func (b *Bench) Compilers() []harness.Compiler {
	return append([]harness.Compiler{b.Ours, b.Clang}, b.Others...)
}

// Table prints rows in aligned columns, and an empty line.
func (b *Bench) Table(rows [][]string) error {
	w := tabwriter.NewWriter(b.Out, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	fmt.Fprintln(w)
	return w.Flush()
}

// Best returns the least of b.Rounds measurements of each of n things. The
// things take turns, so that a slow spell of the machine falls on all alike.
func (b *Bench) Best(n int, measure func(i int) (float64, error)) ([]float64, error) {
	best := make([]float64, n)
	for round := range b.Rounds {
		for i := range n {
			value, err := measure(i)
			if err != nil {
				return nil, err
			}
			if round == 0 || value < best[i] {
				best[i] = value
			}
		}
	}
	return best, nil
}

// Number formats a ratio or a time for a table.
func Number(x float64) string { return fmt.Sprintf("%.2f", x) }

// GeometricMean returns the mean that suits ratios.
func GeometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r)
	}
	return math.Exp(sum / float64(len(ratios)))
}
