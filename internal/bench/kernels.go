package bench

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"fullrestrict/internal/harness"
)

// KernelFlags are the flag sets that kernels are compared under.
var KernelFlags = []string{"-O3 -march=native", "-O2", "-O2 -fno-strict-aliasing"}

// Forms are the spellings of restrict in kernel.h that clang ignores.
var Forms = []string{"local", "member", "value", "global", "view"}

// slack is how far behind a time may be before it is pointed out.
const slack = 1.10

// A Kernel is a loop in one spelling of restrict.
type Kernel struct{ Path, Form string }

// Name returns the kernel's file name without its extension.
func (k Kernel) Name() string { return strings.TrimSuffix(filepath.Base(k.Path), filepath.Ext(k.Path)) }

// Kernels returns the selected kernels of a folder of testdata/kernels ("" or
// "more"), in one form.
func (b *Bench) Kernels(folder, form string) ([]Kernel, error) {
	paths, err := filepath.Glob(filepath.Join(b.Root, "testdata", "kernels", folder, "*.c*"))
	var kernels []Kernel
	for _, path := range paths {
		if k := (Kernel{path, form}); k.Name() != "main" && b.Only.MatchString(k.Name()) {
			kernels = append(kernels, k)
		}
	}
	return kernels, err
}

// An entry is a kernel as one compiler builds it.
type entry struct {
	Kernel
	compiler string
}

// timeKernels builds each kernel with each compiler, and each reference with
// clang, and returns the nanoseconds of a call. Builds of one file must agree.
func (b *Bench) timeKernels(compilers []harness.Compiler, kernels, references []Kernel, flags string) (map[entry]float64, error) {
	include := filepath.Join(b.Root, "testdata", "kernels")
	if err := b.Clang.Compile(b.Scratch, false, "-O2", "-c", filepath.Join(include, "main.c")); err != nil {
		return nil, err
	}
	var entries []entry
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	program := func(i int) string { return filepath.Join(b.Scratch, fmt.Sprint("kernel", i)) }
	build := func(k Kernel, cc harness.Compiler) {
		out := program(len(entries))
		entries = append(entries, entry{k, cc.Name})
		language := "c"
		if k.Form == "view" || filepath.Ext(k.Path) == ".cpp" {
			language = "c++"
		}
		forms, link := []string{k.Form}, []string{"main.o", "-o", out}
		if k.Form == "caller" {
			forms, link = append(forms, "helper"), slices.Concat(link, strings.Fields(flags+" -fuse-ld=lld"))
		}
		group.Go(func() error {
			for _, form := range forms {
				link = append(link, out+form+".o")
				args := append(strings.Fields(flags), "-ffp-contract=off", "-DFORM_"+form, "-I"+include, "-x", language, "-c", k.Path, "-o", out+form+".o")
				if err := cc.Compile(b.Scratch, false, args...); err != nil {
					return err
				}
			}
			return cc.Compile(b.Scratch, false, link...)
		})
	}
	for _, k := range references {
		build(k, b.Clang)
	}
	for _, k := range kernels {
		for _, cc := range compilers {
			build(k, cc)
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	checksums := map[string]string{}
	best, err := b.Best(len(entries), func(i int) (float64, error) {
		out, err := harness.Command{Args: []string{program(i)}}.Succeed()
		if err != nil {
			return 0, err
		}
		var checksum string
		var ns float64
		if _, err := fmt.Sscan(out.Stdout, &checksum, &ns); err != nil {
			return 0, err
		}
		e := entries[i]
		if want, ok := checksums[e.Path]; ok && checksum != want {
			return 0, fmt.Errorf("checksums differ: %s (%s) by %s at %s", e.Name(), e.Form, e.compiler, flags)
		}
		checksums[e.Path] = checksum
		return ns, nil
	})
	times := map[entry]float64{}
	for i, ns := range best {
		times[entries[i]] = ns
	}
	return times, err
}

// A comparison is a table of kernels' times over their references'.
type comparison struct {
	*Bench
	times     map[entry]float64
	reference string // the form that clang's time is the unit in
	rows      [][]string
}

func (c *comparison) ratio(k Kernel, cc harness.Compiler) float64 {
	return c.times[entry{k, cc.Name}] / c.times[entry{Kernel{k.Path, c.reference}, c.Clang.Name}]
}

func (c *comparison) addRow(label string, kernels ...Kernel) {
	row := []string{label}
	for _, cc := range c.Compilers() {
		var ratios []float64
		for _, k := range kernels {
			ratios = append(ratios, c.ratio(k, cc))
		}
		row = append(row, Number(GeometricMean(ratios)))
	}
	c.rows = append(c.rows, row)
}

// compare prints a table for each flag set. Below it stands each kernel that is
// more than the slack behind both clang and its reference.
func (b *Bench) compare(kernels, references []Kernel, reference string, fill func(*comparison)) error {
	if len(kernels) == 0 {
		return nil
	}
	for _, flags := range b.Flags {
		times, err := b.timeKernels(b.Compilers(), kernels, references, flags)
		if err != nil {
			return err
		}
		header := []string{flags}
		for _, cc := range b.Compilers() {
			header = append(header, cc.Name)
		}
		c := &comparison{b, times, reference, [][]string{header}}
		fill(c)
		c.addRow("geometric mean", kernels...)
		for _, k := range kernels {
			if c.ratio(k, b.Ours) > slack*max(1, c.ratio(k, b.Clang)) {
				c.addRow(fmt.Sprintf("behind: %s (%s)", k.Name(), k.Form), k)
			}
		}
		if err := b.Table(c.rows); err != nil {
			return err
		}
	}
	return nil
}

func kernels(b *Bench) error {
	references, err := b.Kernels("", "param")
	if err != nil {
		return err
	}
	var all []Kernel
	for _, form := range Forms {
		for _, k := range references {
			all = append(all, Kernel{k.Path, form})
		}
	}
	return b.compare(all, references, "param", func(c *comparison) {
		for group := range slices.Chunk(all, len(references)) {
			c.addRow(group[0].Form, group...)
			for _, k := range group {
				if b.Each {
					c.addRow("  "+k.Name(), k)
				}
			}
		}
	})
}

func moreKernels(b *Bench) error {
	all, err := b.Kernels("more", "own")
	if err != nil {
		return err
	}
	return b.compareEach(all, "own")
}

// helpersElsewhere times the helper kernels with the helper in another file, under LTO.
func helpersElsewhere(b *Bench) error {
	all, err := b.Kernels("more", "caller")
	if err != nil {
		return err
	}
	lto := *b
	lto.Others, lto.Flags = nil, []string{"-O3 -march=native -flto", "-O2 -flto"}
	return lto.compareEach(slices.DeleteFunc(all, func(k Kernel) bool { return !strings.HasPrefix(k.Name(), "helper_") }), "caller")
}

func (b *Bench) compareEach(kernels []Kernel, form string) error {
	return b.compare(kernels, nil, form, func(c *comparison) {
		for _, k := range kernels {
			c.addRow(k.Name(), k)
		}
	})
}
