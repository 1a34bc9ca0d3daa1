// Demo builds an example with clang and with fullrestrict, and runs both.
package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/harness"
)

var binary = flag.String("fullrestrict", "", harness.BinaryUsage)

func main() { harness.Main(run) }

func run() error {
	flag.Parse()
	found, err := clang.Find()
	if err != nil {
		return err
	}
	product, err := harness.Binary(*binary)
	if err != nil {
		return err
	}
	return harness.Scratch(nil, func(dir string) error {
		ours := harness.Product(product, found.Path)
		if err := race(harness.Stock(found.Path), ours, dir); err != nil {
			return err
		}
		return catch(ours, dir)
	})
}

// example builds and runs a file of examples/, and shows the command.
func example(cc harness.Compiler, dir, name string, flags ...string) (harness.Outcome, error) {
	root, err := harness.Root()
	if err != nil {
		return harness.Outcome{}, err
	}
	args, program := append(flags, "examples/"+name), filepath.Join(dir, "example")
	fmt.Printf("$ %s %s && ./a.out\n", strings.Join(append([]string{cc.Name}, cc.C[1:]...), " "), strings.Join(args, " "))
	if err := cc.Compile(root, false, append(args, "-o", program)...); err != nil {
		return harness.Outcome{}, err
	}
	out, err := harness.Command{Args: []string{program}}.Run()
	fmt.Printf("%s%s\n", out.Stdout, out.Stderr)
	return out, err
}

func race(stock, ours harness.Compiler, dir string) error {
	fmt.Print("examples/blend.c keeps its restrict pointers in a struct, where clang ignores them.\n\n")
	var runs [2]harness.Outcome
	for i, cc := range []harness.Compiler{stock, ours} {
		var err error
		if runs[i], err = example(cc, dir, "blend.c", "-O2"); err != nil {
			return err
		}
		if runs[i].Failure != "" {
			return errors.New(runs[i].Failure)
		}
	}
	if runs[0].Stdout != runs[1].Stdout {
		return errors.New("the results differ")
	}
	fmt.Printf("The results agree. Clang's build took %.3f s and fullrestrict's %.3f s: %.1f times as fast.\n",
		runs[0].CPU.Seconds(), runs[1].CPU.Seconds(), runs[0].CPU.Seconds()/runs[1].CPU.Seconds())
	return nil
}

func catch(ours harness.Compiler, dir string) error {
	fmt.Print("\nexamples/overlap.c breaks a restrict promise, and the sanitizer says where.\n\n")
	out, err := example(ours, dir, "overlap.c", "-O1", "-g", "-fsanitize=restrict")
	if err == nil && !strings.Contains(out.Stderr, "restrict-violation") {
		return errors.New("the sanitizer reported nothing")
	}
	return err
}
