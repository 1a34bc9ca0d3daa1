// Package harness drives compilers through their command lines, as a user
// would. The litmus runner, the fuzzer and the benchmarks are built on it.
package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Clangs are the compilers that the project is tested with, oldest first, or
// those named in FULLRESTRICT_TEST_CLANGS.
var Clangs = strings.Fields(cmp.Or(os.Getenv("FULLRESTRICT_TEST_CLANGS"), "clang-14 clang-16 clang-19 clang-22"))

// Newest is the clang used where one is enough.
var Newest = Clangs[len(Clangs)-1]

// A Compiler is a pair of commands that take GCC's arguments.
type Compiler struct {
	Name   string
	C, CXX []string
	Env    []string // added to the environment
}

// Stock returns a clang or a gcc, given the name or path of its C driver.
func Stock(command string) Compiler {
	dir, name := filepath.Split(command)
	cxx := strings.NewReplacer("clang", "clang++", "gcc", "g++").Replace(name)
	return Compiler{Name: name, C: []string{command}, CXX: []string{dir + cxx}}
}

// Product returns the fullrestrict binary on top of the given clang. It is
// strict: a file that falls back to plain clang fails to compile.
func Product(binary, clang string) Compiler {
	return Compiler{
		Name: "fullrestrict",
		C:    []string{binary, "cc"},
		CXX:  []string{binary, "c++"},
		Env:  []string{"FULLRESTRICT_CLANG=" + clang, "FULLRESTRICT_STRICT=1"},
	}
}

// Compile runs the C or the C++ driver in dir. An error holds its diagnostics.
func (c Compiler) Compile(dir string, cxx bool, args ...string) error {
	driver := c.C
	if cxx {
		driver = c.CXX
	}
	_, err := Command{Dir: dir, Env: c.Env, Args: slices.Concat(driver, args), Limit: 5 * time.Minute}.Succeed()
	return err
}

// A Command is a program to run to its end.
type Command struct {
	Args  []string
	Dir   string
	Env   []string // added to the environment
	Stdin string
	Limit time.Duration // of wall time; 0 is none
}

// An Outcome is what a command did.
type Outcome struct {
	Stdout, Stderr string
	Failure        string // "exit status 3", "signal: aborted", ...; empty after exit 0
	Wall, CPU      time.Duration
	PeakBytes      int64
}

// Run runs the command. It is an error only if the command cannot be started.
func (c Command) Run() (Outcome, error) {
	ctx := context.Background()
	if c.Limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Limit)
		defer cancel()
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	cmd.WaitDelay = 5 * time.Second

	start := time.Now()
	err := cmd.Run()
	state := cmd.ProcessState
	if state == nil {
		return Outcome{}, err
	}
	out := Outcome{
		Stdout:    stdout.String(),
		Stderr:    stderr.String(),
		Wall:      time.Since(start),
		CPU:       state.UserTime() + state.SystemTime(),
		PeakBytes: state.SysUsage().(*syscall.Rusage).Maxrss << 10,
	}
	switch {
	case ctx.Err() != nil:
		out.Failure = fmt.Sprintf("still running after %v", c.Limit)
	case !state.Success():
		out.Failure = state.String()
	}
	return out, nil
}

// Succeed is Run for a command that must exit 0.
func (c Command) Succeed() (Outcome, error) {
	out, err := c.Run()
	if err == nil && out.Failure != "" {
		err = fmt.Errorf("%s: %s\n%s", filepath.Base(c.Args[0]), out.Failure, Excerpt(out.Stdout+out.Stderr))
	}
	return out, err
}

// Excerpt shortens a long log to its beginning and its end.
func Excerpt(log string) string {
	const keep = 1200
	if len(log) > 2*keep {
		log = log[:keep] + "\n[...]\n" + log[len(log)-keep:]
	}
	return strings.TrimSpace(log)
}

// Root returns the top folder of the checkout that holds the working directory.
var Root = sync.OnceValues(func() (string, error) {
	out, err := Command{Args: []string{"go", "env", "GOMOD"}}.Succeed()
	if err != nil {
		return "", err
	}
	file := strings.TrimSpace(out.Stdout)
	if file == os.DevNull {
		return "", errors.New("run this inside a checkout of fullrestrict")
	}
	return filepath.Dir(file), nil
})

// BinaryUsage describes the flag whose value goes to [Binary].
const BinaryUsage = "the fullrestrict `binary` (default: build this checkout)"

// Binary returns the absolute path of a fullrestrict binary: the given one,
// or if path is empty a fresh build of this checkout.
func Binary(path string) (string, error) {
	if path != "" {
		return filepath.Abs(path)
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	path = filepath.Join(root, "build", "fullrestrict")
	build := []string{"go", "build", "-buildvcs=false", "-o", path, "./cmd/fullrestrict"}
	_, err = Command{Dir: root, Env: []string{"CGO_ENABLED=0"}, Args: build}.Succeed()
	return path, err
}

// A Toolchain gives the compiler to test on top of a clang.
type Toolchain func(clang string) Compiler

// Under returns the toolchain of the binary at path (see [Binary]), or with
// stock set the clangs themselves, for comparison.
func Under(path string, stock bool) (Toolchain, error) {
	if stock {
		return Stock, nil
	}
	binary, err := Binary(path)
	return func(clang string) Compiler { return Product(binary, clang) }, err
}

// Scratch runs work in a new folder that holds the given files, and removes it.
func Scratch(files map[string]string, work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "fullrestrict-harness-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := WriteFiles(dir, files); err != nil {
		return err
	}
	return work(dir)
}

// WriteFiles creates dir with the given files, by name, in it.
func WriteFiles(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Main runs a developer command, and exits 1 with its error if it has one.
func Main(run func() error) {
	if err := run(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
		os.Exit(1)
	}
}
