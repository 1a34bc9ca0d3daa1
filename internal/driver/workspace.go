package driver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A workspace is a private temporary directory, and the place where child
// processes run. A fatal signal reaches the children, removes the directory,
// and then ends this process in the same way.
type workspace struct {
	cwd   string // of the children; empty for our own
	temp  string
	files atomic.Int32
}

// live is what a signal has to clean up. The handler never unlocks it, so
// nothing starts or is reported once a signal has come.
var live = struct {
	sync.Mutex
	watch    sync.Once
	dirs     map[string]bool
	children map[*os.Process]chan struct{} // closed on exit
}{dirs: map[string]bool{}, children: map[*os.Process]chan struct{}{}}

func newWorkspace(cwd string) (*workspace, error) {
	live.watch.Do(watchSignals)
	live.Lock()
	defer live.Unlock()
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp(parent, "fullrestrict-")
	if err != nil {
		return nil, err
	}
	live.dirs[temp] = true
	return &workspace{cwd: cwd, temp: temp}, nil
}

func (w *workspace) close() {
	live.Lock()
	defer live.Unlock()
	os.RemoveAll(w.temp)
	delete(live.dirs, w.temp)
}

var fatalSignals = []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM}

func watchSignals() {
	caught := make(chan os.Signal, 1)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed stdout becomes an error to return
	for _, s := range fatalSignals {
		if !signal.Ignored(s) {
			signal.Notify(caught, s)
		}
	}
	go func() {
		s := (<-caught).(syscall.Signal)
		live.Lock()
		for child := range live.children {
			child.Signal(s)
		}
		for _, exited := range live.children {
			<-exited
		}
		for dir := range live.dirs {
			os.RemoveAll(dir)
		}
		if s != syscall.SIGQUIT { // which Go would answer with a stack dump
			signal.Reset(s)
			syscall.Kill(os.Getpid(), s)
			time.Sleep(time.Second)
		}
		os.Exit(128 + int(s))
	}()
}

// file returns a new path in the temporary directory.
func (w *workspace) file(name string) string {
	return filepath.Join(w.temp, fmt.Sprint(w.files.Add(1), "-", name))
}

// write puts data in a new temporary file.
func (w *workspace) write(name string, data []byte) (string, error) {
	path := w.file(name)
	return path, os.WriteFile(path, data, 0o600)
}

// resolve returns a child's path as this process must spell it.
func (w *workspace) resolve(path string) string {
	if w.cwd == "" || filepath.IsAbs(path) {
		return path
	}
	return w.cwd + "/" + path
}

// A process is a command to run.
type process struct {
	argv   []string
	env    []string // added to our own
	stdin  io.Reader
	direct bool // writes to our stdout and stderr, where others are captured
}

// A Result is what a process printed and how it ended.
type Result struct {
	Stdout, Stderr []byte
	// Exit is the exit code, or 128 plus the number of the fatal signal.
	Exit int
}

// Err returns the diagnostics of a process that failed, as an error.
func (r Result) Err() error {
	if r.Exit == 0 {
		return nil
	}
	return errors.New(cmp.Or(string(bytes.TrimSpace(r.Stderr)), fmt.Sprint("clang ended with status ", r.Exit)))
}

// show prints what was captured, and returns the exit code.
func (r Result) show() int {
	os.Stderr.Write(r.Stderr)
	if len(r.Stdout) > 0 {
		if _, err := os.Stdout.Write(r.Stdout); err != nil {
			return report(err)
		}
	}
	return r.Exit
}

// run runs p to its end, or kills it when ctx is cancelled.
func (w *workspace) run(ctx context.Context, p process) Result {
	argv, err := w.fit(p.argv)
	if err != nil {
		return failure(err)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = w.cwd, p.stdin, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), p.env...)
	if p.direct {
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	}
	exited := make(chan struct{})
	live.Lock()
	if err = cmd.Start(); err == nil {
		live.children[cmd.Process] = exited
	}
	live.Unlock()
	if err != nil {
		return failure(err)
	}
	err = cmd.Wait()
	close(exited)
	live.Lock()
	delete(live.children, cmd.Process)
	live.Unlock()
	if cmd.ProcessState == nil {
		return failure(err)
	}
	result := Result{stdout.Bytes(), stderr.Bytes(), cmd.ProcessState.ExitCode()}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		result.Exit = 128 + int(status.Signal())
		if slices.Contains(fatalSignals, os.Signal(status.Signal())) {
			time.Sleep(200 * time.Millisecond) // sent to the whole group, it is about to end us too
		}
	}
	return result
}

func failure(err error) Result {
	return Result{Stderr: fmt.Appendf(nil, "fullrestrict: error: %v\n", err), Exit: 1}
}

// brokenPipe is the exit code, given silently, when nobody reads stdout any more.
const brokenPipe = 128 + int(syscall.SIGPIPE)

// report prints an error of our own, and returns the exit code for it.
func report(err error) int {
	if errors.Is(err, syscall.EPIPE) {
		return brokenPipe
	}
	return failure(err).show()
}

// Publish writes an output file as clang does: whole or not at all, except
// that "-" and devices are written in place.
func Publish(path string, data []byte) error {
	if path == "-" {
		_, err := os.Stdout.Write(data)
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	live.Lock()
	defer live.Unlock()
	partial := fmt.Sprintf("%s-%d.tmp", path, os.Getpid())
	err := os.WriteFile(partial, data, 0o666)
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		os.Remove(partial)
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return nil
}

// discard removes the output of a failed job, unless it is a device.
func discard(path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && path != "-" {
		os.Remove(path)
	}
}
