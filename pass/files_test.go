package pass_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/filetest"
	"fullrestrict/internal/harness"
	"fullrestrict/ir"
	"fullrestrict/pass"
)

// read returns a module that has passed the verifier, with its bodies unloaded, as the compiler has it.
func read(name, text string) (*ir.Module, error) {
	m, err := ir.ParseString(name, text)
	if err == nil {
		_, err = m.Rewrite(func(f *ir.Func) error { return errors.Join(f.Load(), f.Verify()) })
	}
	if err == nil {
		err = m.CheckMetadata()
	}
	return m, err
}

// transform runs passes with the verifier after each, and checks that the result can be read again.
func transform(t *testing.T, name, text string, passes []string, opts pass.Options) *ir.Module {
	t.Helper()
	m, err := read(name, text)
	if err != nil {
		t.Fatal(err)
	}
	opts.Verify = true
	if _, err = pass.Run(m, passes, opts); err != nil {
		if crash, ok := errors.AsType[*pass.Crash](err); ok {
			t.Log(crash.Stack)
		}
		t.Fatalf("%v\nin\n%s", err, text)
	}
	if _, err := read(name, m.String()); err != nil {
		t.Fatalf("%v\nin\n%s", err, m)
	}
	return m
}

// stockLLVM pipes IR through the opt of a clang.
func stockLLVM(t *testing.T, c *clang.Clang, text string, args ...string) string {
	t.Helper()
	opt, err := c.Tool("opt")
	if err != nil {
		t.Fatal(err)
	}
	out, err := harness.Command{Args: append([]string{opt, "-S"}, args...), Stdin: text}.Succeed()
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	return out.Stdout
}

// bodies returns a module's definitions of functions, and the nodes that passes added and that those name.
func bodies(m *ir.Module, input string) string {
	var text strings.Builder
	for _, f := range m.Funcs {
		if f.Defined() && !strings.HasPrefix(f.Name, "keep.") {
			fmt.Fprintf(&text, "%s\n\n", f)
		}
	}
	var nodes []string
	for _, line := range slices.Backward(strings.Split(m.String(), "\n")) {
		name, _, _ := strings.Cut(line, " = ")
		mentions := func(end string) bool { return strings.Contains(text.String()+strings.Join(nodes, ""), name+end) }
		if strings.HasPrefix(name, "!") && !strings.Contains(input, line) && slices.ContainsFunc([]string{",", ")", "}", " ", "\n"}, mentions) {
			nodes = slices.Insert(nodes, 0, line+"\n")
		}
	}
	return filetest.WithoutComments(strings.TrimSpace(text.String()+strings.Join(nodes, ""))) + "\n"
}

// Each file of testdata names its passes. A function whose name starts with "keep." must come out
// as it went in, and is left out of the expected text. Every file must also get through the whole
// pipeline to IR that stock LLVM accepts, whatever stage it starts from.
func TestFiles(t *testing.T) {
	filetest.Run(t, "testdata/*.ll", func(t *testing.T, path, input string) string {
		opts := pass.Options{LTO: filetest.Setting(input, "options") == "lto"}
		var findings strings.Builder
		opts.Report = func(f pass.Finding) {
			fmt.Fprintf(&findings, "@%s: %s\n  %v\n", f.At.Block.Func.Name, f.Message, f.At)
		}
		passes := strings.Split(filetest.Setting(input, "passes"), ",")
		m, before := transform(t, path, input, passes, opts), transform(t, path, input, []string{"lint"}, pass.Options{})
		for _, f := range before.Funcs {
			if now := m.Func(f.Name); strings.HasPrefix(f.Name, "keep.") && (now.Load() != nil || now.String() != f.String()) {
				t.Errorf("@%s changed to\n%s", f.Name, now)
			}
		}
		for _, opts.Force = range []bool{false, true} {
			lowered := filetest.WithoutComments(transform(t, path, input, []string{pass.Default}, opts).String())
			if stockLLVM(t, clangtest.Newest(t), lowered); strings.Contains(lowered, "@llvm.noalias") || strings.Contains(lowered, "@llvm.provenance") {
				t.Errorf("the pipeline leaves the dialect in\n%s", lowered)
			}
		}
		if passes[0] == "lint" {
			return findings.String()
		}
		return bodies(m, input)
	})
}

// FuzzPasses checks that no series of passes crashes on verified input, or makes IR that fails the verifier.
func FuzzPasses(f *testing.F) {
	seeds := filetest.Seeds(f, "../[ap]*/testdata/*.ll", "../ir/testdata/[ps]*/*.ll")
	for i := range seeds {
		f.Add(uint16(i), i%2 == 0, []byte{byte(i), byte(i / 3)}, []byte{})
	}
	f.Fuzz(func(t *testing.T, seed uint16, force bool, picks, edits []byte) {
		text := filetest.Mutate(seeds[int(seed)%len(seeds)], edits)
		if _, err := read("fuzz.ll", text); err != nil {
			return
		}
		var passes []string
		for _, pick := range picks[:min(len(picks), 4)] {
			passes = append(passes, pass.All()[int(pick)%len(pass.All())].Name)
		}
		t.Log(passes)
		opts := pass.Options{Force: force, LTO: len(picks)%2 == 1, Report: func(pass.Finding) {}}
		transform(t, "fuzz.ll", text, append(passes, pass.Default), opts)
	})
}
