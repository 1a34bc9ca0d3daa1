package driver

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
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
	// standbys are clangs that have started and await a job.
	standbys []standby
}

// live is what a signal has to clean up. The handler never unlocks it, so
// nothing starts or is reported once a signal has come.
var live = struct {
	sync.Mutex
	watch    sync.Once
	dirs     map[string]bool
	children map[*child]bool
}{dirs: map[string]bool{}, children: map[*child]bool{}}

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
	w.dismiss()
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
			child.process.Signal(s)
		}
		for child := range live.children {
			<-child.exited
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

// Publish writes an output file whole or not at all, except that "-", devices
// and links, such as /dev/stdout, are written in place.
func Publish(path string, data []byte) error {
	if path == "-" {
		_, err := os.Stdout.Write(data)
		return err
	}
	if !replaceable(path) {
		return os.WriteFile(path, data, 0o666)
	}
	live.Lock()
	defer live.Unlock()
	partial := fmt.Sprintf("%sfullrestrict-%x.tmp", strings.TrimSuffix(path, filepath.Base(path)), rand.Uint64())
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

// replaceable reports whether a path names a plain file, or nothing yet.
func replaceable(path string) bool {
	info, err := os.Lstat(path)
	return path != "-" && (err != nil || info.Mode().IsRegular())
}

// discard removes the output of a failed job, unless it is a device or a link.
func discard(path string) {
	if replaceable(path) {
		os.Remove(path)
	}
}
