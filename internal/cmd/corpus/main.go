// Corpus builds real programs and runs their own checks.
//
//	go run ./internal/cmd/corpus [flags] [opus openjpeg bzip3 libsharp eigen]
//
// The builds stay in build/corpus for inspection.
package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"

	"fullrestrict/internal/corpus"
	"fullrestrict/internal/harness"
)

var (
	binary = flag.String("fullrestrict", "", harness.BinaryUsage)
	stock  = flag.Bool("stock", false, "build with plain clang instead")
	clang  = flag.String("clang", harness.Newest, "the clang")
	flags  = flag.String("flags", "", "more compiler `flags`, such as -fsanitize=restrict")
	check  = flag.Bool("check", true, "run each program's own tests as well as the workload")
	out    = flag.String("o", "build/corpus", "the `folder` to build in")
)

func main() { harness.Main(run) }

func run() error {
	flag.Parse()
	recipes, err := corpus.Select(flag.Args())
	if err != nil {
		return err
	}
	toolchain, err := harness.Under(*binary, *stock)
	if err != nil {
		return err
	}
	var failures []error
	for _, recipe := range recipes {
		failures = append(failures, try(recipe, toolchain(*clang)))
	}
	return errors.Join(failures...)
}

func try(recipe corpus.Recipe, cc harness.Compiler) error {
	dir, err := filepath.Abs(filepath.Join(*out, recipe.Name+"-"+cc.Name))
	if err != nil {
		return err
	}
	build, err := recipe.Build(cc, *flags, dir)
	if err != nil {
		return err
	}
	work, err := build.Shell(recipe.Workload)
	if err != nil {
		return err
	}
	result, err := build.Shell(recipe.Result)
	if err != nil {
		return err
	}
	fmt.Printf("%s: built in %.1f s of CPU time; the workload took %.2f s and gave\n%s",
		recipe.Name, build.Made.CPU.Seconds(), work.CPU.Seconds(), result.Stdout)
	if !*check {
		return nil
	}
	checks, err := build.Shell(recipe.Check)
	if err == nil {
		fmt.Printf("%s: its own checks pass (%.0f s)\n", recipe.Name, checks.CPU.Seconds())
	}
	return err
}
