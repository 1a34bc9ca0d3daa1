// Fullrestrict is clang, honouring every restrict.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

// commands lists the subcommands. Each has a file of its own, with a Run method.
type commands struct {
	CC      ccCommand      `cmd:"" name:"cc" passthrough:"" help:"Compile C: clang, honouring every restrict."`
	CXX     cxxCommand     `cmd:"" name:"c++" passthrough:"" help:"Compile C++: clang++, honouring every restrict."`
	Explain explainCommand `cmd:"" help:"Show what each restrict bought, why not more, and what else would help."`
	Opt     optCommand     `cmd:"" help:"Check LLVM IR, and run the full-restrict passes on it."`
	Alias   aliasCommand   `cmd:"" help:"Say which accesses in LLVM IR may alias, and why."`
	Version versionCommand `cmd:"" help:"Print the versions of fullrestrict and of the clang that it runs."`
}

const description = `Clang uses restrict only on function parameters. fullrestrict runs your clang and
makes it count on locals, struct members, globals and C++ views too.

Examples:

	fullrestrict cc -O2 -c filter.c             compile, with clang's arguments
	make CC="fullrestrict cc"                   build a project
	CC=fullrestrict-cc cmake -B build           the same, as one word
	fullrestrict clang-19 -O2 -c filter.c       choose the clang
	fullrestrict cc -fsanitize=restrict main.c  find broken promises at run time
	fullrestrict explain filter.c -- -O2        see what each restrict bought

Options that cc and c++ add to clang's:

	-fno-full-restrict       compile as plain clang
	-fno-noalias-arguments   express restrict parameters as scopes
	-ffull-restrict-ir       with -S -emit-llvm, print the full-restrict IR
	-fsanitize=restrict      check every restrict promise at run time
	-fsanitize=alias-scopes  check the facts that the optimiser uses
	-Wrestrict               warn where a promise is certain to be broken

Environment:

	FULLRESTRICT_CLANG     the clang to run (else clang, else the newest clang-N)
	FULLRESTRICT_STRICT=1  fail instead of falling back to plain clang`

func main() {
	// A build starts the compiler thousands of times, so it skips the parser.
	if run := asCompiler(os.Args); run != nil {
		exit(run())
	}
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	var all commands
	var err error
	if os.Args, err = all.Explain.takeClangFlags(os.Args); err != nil {
		exit(err)
	}
	exit(kong.Parse(&all, kong.Name("fullrestrict"), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true})).Run())
}

// exitCode is the error of a command that has already said what went wrong.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

func exit(err error) {
	code, reported := errors.AsType[exitCode](err)
	if err != nil && !reported {
		fmt.Fprintln(os.Stderr, "fullrestrict: error:", err)
		code = 1
	}
	os.Exit(int(code))
}
