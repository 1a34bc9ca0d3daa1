package main

import (
	"os"

	"fullrestrict/internal/opt"
	"fullrestrict/ir"
)

type aliasCommand struct {
	File     string   `arg:"" optional:"" default:"-" help:"Text or bitcode to read; - or none is standard input."`
	Reasons  bool     `short:"r" aliases:"reason,why" help:"Say why, under each answer."`
	JSON     bool     `name:"json" help:"Print a JSON array, with the reasons."`
	Function []string `placeholder:"NAME" help:"Only these functions."`
	Cautious bool     `help:"Give the answers that the passes act on, which hold back where real code bends the rules."`
	Loads    bool     `help:"Compare loads with each other too."`
	Passes   []string `placeholder:"PASS" help:"Run these passes first."`
}

func (*aliasCommand) Help() string {
	return `The lines are those of LLVM's opt -passes=aa-eval -evaluate-aa-metadata -print-all-alias-modref-info.

Examples:

	fullrestrict alias --reasons in.ll
	fullrestrict cc -O2 -S -emit-llvm -ffull-restrict-ir f.c -o - | fullrestrict alias --passes=sroa`
}

func (c *aliasCommand) Run() error { return reported(c.run()) }

func (c *aliasCommand) run() error {
	m, err := opt.Read(c.File)
	if err != nil {
		return err
	}
	if len(c.Passes) > 0 {
		result, err := opt.Job{Passes: c.Passes, MaxFacts: -1, Log: os.Stderr}.Run(m)
		if err != nil {
			return err
		}
		if m, err = ir.Parse(m.Name, result.Text); err != nil {
			return err
		}
	}
	if err := opt.Load(m); err != nil {
		return err
	}
	return opt.Alias(os.Stdout, m, opt.AliasOptions{Functions: c.Function, Cautious: c.Cautious, Loads: c.Loads, Reasons: c.Reasons, JSON: c.JSON})
}
