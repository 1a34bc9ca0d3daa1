package explain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/shlex"
	"golang.org/x/sync/errgroup"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/driver"
	"fullrestrict/internal/naming"
)

// A Command is the compilation of one file.
type Command struct {
	// Directory is what relative paths start from. Empty means the current one.
	Directory string
	File      string
	// Compiler names the clang. Empty means the one that fullrestrict cc would run.
	Compiler string
	CXX      bool
	// Foreign is set if it may be another compiler's. The flags that clang refuses are then left out.
	Foreign bool
	// Args are clang's arguments, with the file among them.
	Args []string
}

// Database returns the commands for the C and C++ files of a
// compile_commands.json, given its path or its folder. Of several commands for
// one file it takes the first.
func Database(path string) ([]Command, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "compile_commands.json")
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s (CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON; for make, try: bear -- make)", path)
	} else if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	var entries []struct {
		Directory, File, Command string
		Arguments                []string
	}
	if err := json.Unmarshal(text, &entries); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("%s:%d: %w", path, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return nil, fmt.Errorf("%s is not a list of compile commands", path)
	}
	home, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	var commands []Command
	seen := map[string]bool{}
	for i, e := range entries {
		if len(e.Arguments) == 0 {
			e.Arguments, err = shlex.Split(e.Command)
		}
		if err != nil || len(e.Arguments) == 0 || e.File == "" {
			return nil, fmt.Errorf("%s: entry %d lacks a file or a whole command", path, i+1)
		}
		c := commandOf(e.Arguments)
		c.Directory = naming.Path(home, e.Directory, "")
		c.File = naming.Path(c.Directory, e.File, "")
		if !seen[c.File] && driver.IsSource(c.File) {
			seen[c.File], commands = true, append(commands, c)
		}
	}
	return commands, nil
}

// commandOf separates the compiler from its launchers and its arguments.
func commandOf(words []string) Command {
	launchers := []string{"fullrestrict", "ccache", "sccache", "distcc", "icecc"}
	for len(words) > 1 && slices.Contains(launchers, filepath.Base(words[0])) && !strings.HasPrefix(words[1], "-") {
		words = words[1:]
	}
	name := filepath.Base(words[0])
	c := Command{CXX: strings.Contains(name, "++"), Args: words[1:]}
	if strings.Contains(name, "clang") {
		c.Compiler = words[0]
	}
	c.Foreign = c.Compiler == ""
	return c
}

// refusedFlags returns the flags that an error of clang's driver names as unknown or unsupported.
func refusedFlags(err error) (flags []string) {
	if err == nil {
		return nil
	}
	refusal := regexp.MustCompile(`error: (?:unknown argument:?|unsupported option|unsupported argument '([^']*)' to option) '([^']*)'`)
	for _, match := range refusal.FindAllStringSubmatch(err.Error(), -1) {
		value, option := match[1], match[2]
		if !strings.HasPrefix(option, "-") { // as older clangs spell it
			option = "-" + option
		}
		flags = append(flags, option+value)
	}
	return flags
}

// Options adjusts [Run].
type Options struct {
	// Jobs is how many files are worked on at once.
	Jobs int
	// Stages keeps the IR after each pass, for the HTML page.
	Stages bool
	// Progress, if set, is told how many files are done and which was the last.
	Progress func(done int, file string)
}

// Run explains the files of some commands. One that fails is listed in the report.
func Run(commands []Command, opts Options) (*Report, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	fallback := sync.OnceValues(clang.Find)
	report := &Report{Declarations: []*Declaration{}, Loops: []*Loop{}, Functions: []*Function{}, sources: &diagnostic.Sources{}}
	parts, errs := make([]*Report, len(commands)), make([]error, len(commands))
	var group errgroup.Group
	var progress sync.Mutex
	done := 0
	group.SetLimit(max(opts.Jobs, 1))
	for i, command := range commands {
		group.Go(func() error {
			c, err := fallback()
			if command.Compiler != "" {
				c, err = clang.Named(command.Compiler)
			}
			if err != nil {
				return err
			}
			f := &file{cwd: cwd, sources: report.sources, keepStages: opts.Stages}
			parts[i], errs[i] = f.explain(c, command)
			progress.Lock()
			defer progress.Unlock()
			if done++; opts.Progress != nil {
				opts.Progress(done, command.File)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	index := &reportIndex{map[key]*Declaration{}, map[diagnostic.Place]*Loop{}, map[string]bool{}}
	for i, command := range commands {
		if errs[i] != nil {
			report.Failures = append(report.Failures, Failure{naming.Path(cmp.Or(command.Directory, cwd), command.File, cwd), errs[i].Error()})
		} else {
			report.merge(parts[i], index)
		}
	}
	report.finish()
	return report, nil
}
