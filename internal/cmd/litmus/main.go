// Litmus runs the programs of testdata/litmus.
//
//	go run ./internal/cmd/litmus [flags] [pattern]
//
// The pattern is a regular expression on names such as valid/lambda.cpp.
package main

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"fullrestrict/internal/harness"
	"fullrestrict/internal/litmus"
)

var (
	binary  = flag.String("fullrestrict", "", harness.BinaryUsage)
	stock   = flag.Bool("stock", false, "test plain clang instead")
	dir     = flag.String("dir", "testdata/litmus", "the `folder` of programs")
	clangs  = flag.String("clang", strings.Join(harness.Clangs, ","), "the clangs, with commas between")
	flags   = flag.String("flags", "", "build with just these `flags`, in place of the suites")
	suites  = flag.String("suite", "", "run only the suites that match this `pattern`")
	full    = flag.Bool("full", false, "run the whole matrix, not a sample")
	workers = flag.Int("j", runtime.NumCPU(), "builds at a time")
)

func main() { harness.Main(run) }

func run() error {
	flag.Parse()
	jobs, err := selectJobs()
	if err != nil {
		return err
	}
	toolchain, err := harness.Under(*binary, *stock)
	if err != nil {
		return err
	}
	var failed atomic.Int64
	var group errgroup.Group
	group.SetLimit(max(*workers, 1))
	for _, job := range jobs {
		group.Go(func() error {
			err := job.Run(toolchain)
			if err != nil {
				failed.Add(1)
				fmt.Printf("%v: %s\n", job, strings.ReplaceAll(err.Error(), "\n", "\n    "))
			}
			return err
		})
	}
	if group.Wait() != nil {
		return fmt.Errorf("%d passed, %d failed", int64(len(jobs))-failed.Load(), failed.Load())
	}
	fmt.Printf("%d passed\n", len(jobs))
	return nil
}

func selectJobs() ([]litmus.Job, error) {
	names, err := regexp.Compile(strings.Join(flag.Args(), "|"))
	if err != nil {
		return nil, err
	}
	wanted, err := regexp.Compile(*suites)
	if err != nil {
		return nil, err
	}
	programs, err := litmus.Load(*dir)
	if err != nil {
		return nil, err
	}
	programs = slices.DeleteFunc(programs, func(p litmus.Program) bool { return !names.MatchString(p.Name()) })
	all := litmus.Suites
	if *flags != "" {
		all = []litmus.Suite{litmus.Custom(*flags)}
	}
	var jobs []litmus.Job
	for _, suite := range all {
		if wanted.MatchString(suite.Name) {
			jobs = append(jobs, suite.Jobs(programs, strings.Split(*clangs, ","), *full)...)
		}
	}
	if len(jobs) == 0 {
		return nil, errors.New("no program and suite match")
	}
	return jobs, nil
}
