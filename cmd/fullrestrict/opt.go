package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"fullrestrict/internal/driver"
	"fullrestrict/internal/opt"
	"fullrestrict/pass"
)

type optCommand struct {
	File       string   `arg:"" optional:"" default:"-" help:"Text or bitcode to read; - or none is standard input."`
	Output     string   `short:"o" default:"-" placeholder:"OUT" help:"Write here, and as bitcode if the name ends in .bc."`
	Passes     []string `placeholder:"PASS" help:"Run these passes; \"default\" is the compiler's pipeline."`
	ListPasses bool     `help:"List the passes, and exit."`

	LTO                bool   `name:"lto" group:"How passes act" help:"Functions may be inlined into other modules."`
	Size               bool   `group:"How passes act" help:"Keep code from growing, as at -Os."`
	NoNoaliasArguments bool   `group:"How passes act" help:"Express restrict parameters as scopes."`
	Force              bool   `group:"How passes act" help:"Make \"default\" transform every function, with restrict or without."`
	FailOnFindings     bool   `group:"How passes act" help:"Exit 1 if the lint pass finds anything."`
	Fault              string `hidden:""`

	PrintAfter []string `group:"Looking inside" placeholder:"PASS" help:"Print the functions at work after these passes, or \"all\"."`
	TimePasses bool     `group:"Looking inside" help:"Print the time that each pass takes."`
	VerifyEach bool     `group:"Looking inside" help:"Verify after every pass."`
	ListFacts  bool     `group:"Looking inside" help:"Print each fact as it is used."`
	Only       []string `group:"Looking inside" placeholder:"FUNCTION" help:"Use facts only in these functions."`
	MaxFacts   *uint    `group:"Looking inside" placeholder:"N" help:"Use only the first N facts."`
	Bisect     string   `group:"Looking inside" placeholder:"COMMAND" help:"Find the fact that makes this shell command fail on OUT."`
}

func (*optCommand) Help() string {
	return `With no passes, it parses, verifies and prints.

Examples:

	fullrestrict opt --passes=sroa,convert in.ll
	fullrestrict opt --passes=default in.bc -o out.bc
	fullrestrict opt --passes=lint in.ll -o /dev/null
	fullrestrict opt --passes=default in.ll -o out.ll --bisect='clang -O2 out.ll && ./a.out'`
}

func (c *optCommand) Run() error {
	if c.ListPasses {
		return opt.ListPasses(os.Stdout)
	}
	return reported(c.run())
}

func (c *optCommand) run() error {
	if c.Bisect != "" && (c.Output == "-" || len(c.Passes) == 0) {
		return errors.New("--bisect needs --passes, and -o to name the file that its command tests")
	}
	job := opt.Job{
		Passes: c.Passes, PrintAfter: c.PrintAfter, TimePasses: c.TimePasses, Only: c.Only, MaxFacts: -1, ListFacts: c.ListFacts, Log: os.Stderr,
		Options: pass.Options{
			LTO: c.LTO, Size: c.Size, NoNoaliasArguments: c.NoNoaliasArguments, Force: c.Force, Verify: c.VerifyEach, Fault: pass.Fault(c.Fault),
		},
	}
	if c.MaxFacts != nil {
		job.MaxFacts = int(*c.MaxFacts)
	}
	m, err := opt.Read(c.File)
	if err != nil {
		return err
	}
	if c.Bisect != "" {
		fact, err := job.Bisect(m, c.test)
		if err == nil {
			_, err = fmt.Print(fact)
		}
		return err
	}
	result, err := job.Run(m)
	if err != nil {
		return err
	}
	if c.FailOnFindings && result.Findings > 0 {
		return exitCode(1)
	}
	return c.write(result.Text)
}

func (c *optCommand) write(text []byte) (err error) {
	if filepath.Ext(c.Output) == ".bc" {
		if text, err = opt.Bitcode(c.File, text); err != nil {
			return err
		}
	}
	return driver.Publish(c.Output, text)
}

// test writes one output of a bisection, and runs the user's command on it.
func (c *optCommand) test(text []byte) (good bool, err error) {
	if err := c.write(text); err != nil {
		return false, err
	}
	cmd := exec.Command("sh", "-c", c.Bisect)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return false, err
	}
	return cmd.ProcessState.Success(), nil
}

// reported prints a fault in a module with its source line, and passes any other error on.
func reported(err error) error {
	if opt.Report(os.Stderr, err) {
		return exitCode(1)
	}
	return err
}
