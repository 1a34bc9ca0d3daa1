package main

import (
	"path/filepath"
	"runtime/debug"
	"strings"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/driver"
)

type ccCommand struct {
	Args []string `arg:"" optional:"" help:"Clang's arguments."`
}

type cxxCommand ccCommand

func (c *ccCommand) Run() error  { return runCompiler(clang.Find, false, c.Args) }
func (c *cxxCommand) Run() error { return runCompiler(clang.Find, true, c.Args) }

// asCompiler recognises each way of calling the compiler, or returns nil:
//
//	fullrestrict cc ...      fullrestrict c++ ...
//	fullrestrict-cc ...      fullrestrict-c++ ...
//	fullrestrict clang-19 ...   (as a launcher)
//	clang-19 ...                (through a link of that name)
func asCompiler(argv []string) func() error {
	launch := func(name string, args []string) func() error {
		find := func() (*clang.Clang, error) { return clang.Named(name) }
		return func() error { return runCompiler(find, false, args) }
	}
	switch name := filepath.Base(argv[0]); {
	case name == "cc" || strings.HasSuffix(name, "-cc"):
		return (&ccCommand{argv[1:]}).Run
	case name == "c++" || strings.HasSuffix(name, "-c++"):
		return (&cxxCommand{argv[1:]}).Run
	case strings.HasPrefix(name, "clang"):
		return launch(name, argv[1:])
	case len(argv) < 2 || strings.HasPrefix(argv[1], "-"):
		return nil
	}
	switch first := argv[1]; {
	case first == "cc":
		return (&ccCommand{argv[2:]}).Run
	case first == "c++":
		return (&cxxCommand{argv[2:]}).Run
	case strings.HasPrefix(filepath.Base(first), "fullrestrict"): // both launcher and compiler
		return asCompiler(argv[1:])
	case strings.Contains(first, "clang") || filepath.IsAbs(first):
		return launch(first, argv[2:])
	}
	return nil
}

func runCompiler(find func() (*clang.Clang, error), cxx bool, args []string) error {
	c, err := find()
	if err != nil {
		return err
	}
	debug.SetGCPercent(400) // the process is short, and keeps most of what it allocates
	return exitCode(driver.Main(c, cxx, args))
}
