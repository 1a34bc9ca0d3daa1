package main

import (
	"os"
	"path/filepath"

	"fullrestrict/internal/driver"
	"fullrestrict/internal/opt"
)

type optCommand struct {
	File   string `arg:"" optional:"" default:"-" help:"Text or bitcode to read; - or none is standard input."`
	Output string `short:"o" default:"-" placeholder:"OUT" help:"Write here, and as bitcode if the name ends in .bc."`
}

func (c *optCommand) Run() error { return reported(c.run()) }

func (c *optCommand) run() error {
	m, err := opt.Read(c.File)
	if err != nil {
		return err
	}
	out, err := opt.Check(m)
	if err == nil && filepath.Ext(c.Output) == ".bc" {
		out, err = opt.Bitcode(m.Name, out)
	}
	if err != nil {
		return err
	}
	return driver.Publish(c.Output, out)
}

// reported prints a fault in a module with its source line, and passes any other error on.
func reported(err error) error {
	if opt.Report(os.Stderr, err) {
		return exitCode(1)
	}
	return err
}
