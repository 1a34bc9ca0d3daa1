// Bench measures fullrestrict beside clang and GCC.
//
//	go run ./internal/cmd/bench [flags] [section...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"

	"fullrestrict/internal/bench"
	"fullrestrict/internal/harness"
)

var (
	binary = flag.String("fullrestrict", "", harness.BinaryUsage)
	clang  = flag.String("clang", harness.Newest, "the clang")
	gcc    = flag.String("gcc", "gcc", "the GCC to show beside it, or empty for none")
	flags  = flag.String("flags", "", "build kernels with just these `flags`")
	only   = flag.String("only", "", "measure only the kernels and programs that match this `pattern`")
	each   = flag.Bool("each", false, "print a row for each kernel")
	rounds = flag.Int("rounds", 3, "take the best of this many runs")
)

func main() { harness.Main(run) }

func run() error {
	flag.Parse()
	var names []string
	for _, section := range bench.Sections {
		names = append(names, section.Name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			return fmt.Errorf("no section is named %q; there are %v", name, names)
		}
	}
	b, err := setUp()
	if err != nil {
		return err
	}
	var failures []error
	for _, section := range bench.Sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), section.Name) {
			fmt.Printf("%s\n\n", section.Title)
			failures = append(failures, harness.Scratch(nil, func(dir string) error {
				b.Scratch = dir
				return section.Run(b)
			}))
		}
	}
	return errors.Join(failures...)
}

func setUp() (*bench.Bench, error) {
	b := &bench.Bench{Clang: harness.Stock(*clang), Flags: bench.KernelFlags, Each: *each, Rounds: max(*rounds, 1), Out: os.Stdout}
	if *flags != "" {
		b.Flags = []string{*flags}
	}
	var err error
	if b.Only, err = regexp.Compile(*only); err != nil {
		return nil, err
	}
	if b.Root, err = harness.Root(); err != nil {
		return nil, err
	}
	if b.Binary, err = harness.Binary(*binary); err != nil {
		return nil, err
	}
	b.Ours = harness.Product(b.Binary, *clang)
	if *gcc != "" {
		version, err := harness.Command{Args: []string{*gcc, "-dumpfullversion"}}.Succeed()
		if err != nil {
			return nil, err
		}
		cc := harness.Stock(*gcc)
		cc.Name = "gcc-" + regexp.MustCompile(`^\d+`).FindString(version.Stdout)
		b.Others = append(b.Others, cc)
	}
	return b, nil
}
