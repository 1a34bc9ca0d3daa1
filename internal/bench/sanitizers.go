package bench

import (
	"fmt"
	"path/filepath"
	"slices"

	"fullrestrict/internal/corpus"
	"fullrestrict/internal/harness"
)

// sanitizers compares ours with AddressSanitizer and ThreadSanitizer at -O2, on the kernels and on bzip3.
func sanitizers(b *Bench) error {
	with := func(cc harness.Compiler, name string) harness.Compiler {
		flag := []string{"-fsanitize=" + name}
		return harness.Compiler{Name: name, C: slices.Concat(cc.C, flag), CXX: slices.Concat(cc.CXX, flag), Env: cc.Env}
	}
	compilers := []harness.Compiler{b.Clang, with(b.Ours, "restrict"), with(b.Clang, "address"), with(b.Clang, "thread")}
	rows := [][]string{{"-fsanitize=", "restrict", "address", "thread", "restrict/thread"}}
	addRow := func(label string, figures []float64) {
		row := []string{label}
		for _, figure := range figures[1:] {
			row = append(row, Number(figure/figures[0]))
		}
		rows = append(rows, append(row, Number(figures[1]/figures[3])))
	}

	var all []Kernel
	for _, form := range append([]string{"param"}, Forms...) {
		kernels, err := b.Kernels("", form)
		if err != nil {
			return err
		}
		all = append(all, kernels...)
	}
	times, err := b.timeKernels(compilers, all, nil, "-O2")
	if err != nil {
		return err
	}
	addKernels := func(label string, wanted func(Kernel) bool) {
		var means []float64
		for _, cc := range compilers {
			var each []float64
			for _, k := range all {
				if wanted(k) {
					each = append(each, times[entry{k, cc.Name}])
				}
			}
			means = append(means, GeometricMean(each))
		}
		addRow(label, means)
	}
	for _, k := range all {
		if k.Form == "param" {
			addKernels("  "+k.Name(), func(other Kernel) bool { return other.Path == k.Path })
		}
	}
	for _, k := range all {
		if b.Each {
			addKernels(fmt.Sprintf("  %s (%s)", k.Name(), k.Form), func(other Kernel) bool { return other == k })
		}
	}
	if len(all) > 0 {
		addKernels("kernels, time", func(Kernel) bool { return true })
	}

	if b.Only.MatchString("bzip3") {
		seconds, bytes, err := b.compressUnder(compilers)
		if err != nil {
			return err
		}
		addRow("bzip3, time", seconds)
		addRow("bzip3, memory", bytes)
	}
	return b.Table(rows)
}

// compressUnder returns the CPU time and the peak memory that bzip3 takes to
// compress its example, as each compiler builds it.
func (b *Bench) compressUnder(compilers []harness.Compiler) (seconds, bytes []float64, err error) {
	recipes, err := corpus.Select([]string{"bzip3"})
	if err != nil {
		return nil, nil, err
	}
	builds := make([]*corpus.Build, len(compilers))
	for i, cc := range compilers {
		if builds[i], err = recipes[0].Build(cc, "", filepath.Join(b.Scratch, fmt.Sprint("bzip3-", i))); err != nil {
			return nil, nil, err
		}
	}
	bytes = make([]float64, len(builds))
	seconds, err = b.Best(len(builds), func(i int) (float64, error) {
		// bzip3 does break promises. Every access is still checked, and the reports go to a file.
		out, err := builds[i].Shell(`RSAN_OPTIONS=halt_on_error=0:exitcode=0:symbolize=0:log_path=reports \
			exec ./bzip3 -e -f "$SRC/examples/shakespeare.txt" text.bz3`)
		bytes[i] = float64(out.PeakBytes)
		return out.CPU.Seconds(), err
	})
	return seconds, bytes, err
}
