package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"

	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/driver"
	"fullrestrict/internal/explain"
)

type explainCommand struct {
	Files  []string `arg:"" optional:"" name:"file" help:"C or C++ files; after --, clang's flags (-O2 unless they say otherwise)."`
	Build  string   `short:"p" placeholder:"BUILD_DIR" help:"Explain the files of this folder's compile_commands.json, or just those given."`
	Format string   `enum:"text,json,sarif,html" default:"text" help:"One of text, json, sarif and html."`
	HTML   bool     `name:"html" help:"Write one page with annotated source, alias matrices and IR: --format=html."`
	Output string   `short:"o" default:"-" placeholder:"OUT" help:"Write the report here."`
	All    bool     `help:"Also list the loops that come out as with plain clang."`
	Jobs   int      `short:"j" placeholder:"N" help:"Work on this many files at once (default: one for each processor)."`

	clangFlags []string
}

// takeClangFlags keeps what follows "--" from the parser, which would take it for more files.
func (c *explainCommand) takeClangFlags(argv []string) ([]string, error) {
	if argv[1] != "explain" {
		return argv, nil
	}
	if i := slices.Index(argv, "--"); i >= 0 {
		argv, c.clangFlags = argv[:i], argv[i+1:]
	}
	for _, arg := range argv {
		if len(arg) > 1 && arg[0] == '-' && strings.ContainsRune("DIOUWfgimsx", rune(arg[1])) {
			return nil, fmt.Errorf("clang's flags go after --, as in: fullrestrict explain FILE -- %s", arg)
		}
	}
	return argv, nil
}

func (*explainCommand) Help() string {
	return `Examples:

	fullrestrict explain filter.c -- -O3 -march=native -Iinclude
	fullrestrict explain -p build
	fullrestrict explain -p build src/filter.c
	fullrestrict explain -p build --html -o report.html`
}

func (c *explainCommand) Run() error {
	if c.HTML {
		c.Format = "html"
	}
	toTerminal := c.Output == "-" && isTerminal(os.Stdout)
	if c.Format == "html" && toTerminal {
		return errors.New("a page needs a file: add -o report.html")
	}
	commands, err := c.commands()
	if err != nil {
		return err
	}
	opts := explain.Options{Jobs: cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)), Stages: c.Format == "html"}
	if len(commands) > 1 && isTerminal(os.Stderr) {
		opts.Progress = func(done int, file string) {
			if fmt.Fprint(os.Stderr, "\r\x1b[K"); done < len(commands) {
				fmt.Fprintf(os.Stderr, "[%d/%d] %.60s", done, len(commands), diagnostic.Printable(filepath.Base(file)))
			}
		}
		opts.Progress(0, commands[0].File)
	}
	report, err := explain.Run(commands, opts)
	if err != nil {
		return err
	}
	if report.Summary.Files > 0 {
		err = c.write(report, toTerminal && os.Getenv("NO_COLOR") == "")
	}
	for _, notice := range report.Notices {
		fmt.Fprintln(os.Stderr, "fullrestrict: note:", notice)
	}
	for _, failure := range report.Failures {
		fmt.Fprintf(os.Stderr, "fullrestrict: error: cannot explain %s:\n%s\n", failure.File, failure.Error)
		err = cmp.Or(err, error(exitCode(1)))
	}
	return err
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

func (c *explainCommand) commands() (commands []explain.Command, err error) {
	files, flags := c.Files, c.clangFlags
	var database []explain.Command
	if c.Build != "" {
		if database, err = explain.Database(c.Build); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(database, func(command explain.Command) bool {
			other, err := os.Stat(command.File)
			return err == nil && os.SameFile(info, other)
		})
		switch {
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder; for a build folder, use -p %[1]s", file)
		case c.Build == "":
			commands = append(commands, explain.Command{File: file, Args: slices.Concat(flags, []string{file})})
		case i < 0:
			return nil, fmt.Errorf("the compile commands of %s do not list %s", c.Build, file)
		default:
			commands = append(commands, database[i])
		}
	}
	if len(files) == 0 {
		commands = database
	}
	for i := 0; c.Build != "" && i < len(commands); i++ {
		commands[i].Args = slices.Concat(commands[i].Args, flags)
	}
	switch {
	case commands == nil && c.Build != "":
		return nil, fmt.Errorf("the compile commands of %s list no C or C++ file", c.Build)
	case commands == nil:
		return nil, errors.New("give a file to explain, or -p and a build folder")
	}
	return commands, nil
}

func (c *explainCommand) write(report *explain.Report, colour bool) (err error) {
	var out []byte
	switch c.Format {
	case "text":
		out = report.Text(colour, c.All)
	case "json":
		out, err = report.JSON()
	case "sarif":
		out, err = report.SARIF(version, c.All)
	case "html":
		out, err = report.HTML()
	}
	if err == nil {
		err = driver.Publish(c.Output, out)
	}
	if err == nil && c.Output != "-" {
		fmt.Println(report.Summary)
	}
	return err
}
