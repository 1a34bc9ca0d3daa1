package driver

import (
	"bytes"
	"errors"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
)

// bin holds the command and its links.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "driver-test"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(bin)
	if _, err := clangtest.Build(bin); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// A sandbox is a directory with a copy of testdata, where shell commands run.
// In them $CLANG is the clang under test, and fullrestrict is on PATH.
type sandbox struct {
	*testing.T
	dir, temp string
	env       []string
}

func newSandbox(t *testing.T, c *clang.Clang) *sandbox {
	s := &sandbox{T: t, dir: filepath.Join(t.TempDir(), "work"), temp: t.TempDir()}
	s.env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "TMPDIR="+s.temp, "MAKEFLAGS=", "LC_ALL=C",
		"CLANG="+c.Path, "FULLRESTRICT_CLANG="+c.Path, "FULLRESTRICT_STRICT=1")
	s.reset()
	return s
}

// Settings under which the driver finds idle processors, or none, whatever the machine's load.
const (
	idle = "export GOMAXPROCS=256; "
	busy = "export MAKEFLAGS=--jobserver-auth=none; "
)

func (s *sandbox) reset() {
	if err := errors.Join(os.RemoveAll(s.dir), os.CopyFS(s.dir, os.DirFS("testdata"))); err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) command(script string) *exec.Cmd {
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s *sandbox) try(script string) Result {
	var stdout, stderr bytes.Buffer
	cmd := s.command(script)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return Result{stdout.Bytes(), stderr.Bytes(), cmd.ProcessState.ExitCode()}
}

// run returns the output of a script that must succeed.
func (s *sandbox) run(script string) string {
	s.Helper()
	result := s.try(script)
	if result.Exit != 0 {
		s.Fatalf("%s\nexit %d\n%s%s", script, result.Exit, result.Stdout, result.Stderr)
	}
	return string(result.Stdout)
}

// expect checks that the output of a script holds each of the pieces.
func (s *sandbox) expect(script string, pieces ...string) {
	s.Helper()
	out := s.run(script)
	for _, piece := range pieces {
		if !strings.Contains(out, piece) {
			s.Errorf("%s\nprinted no %q:\n%s", script, piece, out)
		}
	}
}

func (s *sandbox) write(name, content string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o777); err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) files() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			files[strings.TrimPrefix(path, s.dir+"/")] = string(data)
		}
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return files
}

func (s *sandbox) expectNoTemporaries() {
	s.Helper()
	if left, _ := os.ReadDir(s.temp); len(left) > 0 {
		s.Errorf("left in TMPDIR: %v", left)
	}
}
