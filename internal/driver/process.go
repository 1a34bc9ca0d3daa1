package driver

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// A process is a command to run.
type process struct {
	argv  []string
	env   []string // added to our own
	stdin io.Reader
	// filter, if set, gives a writer that stands before the captured stderr.
	filter func(stderr io.Writer) io.Writer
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

// A child is a process that has been started.
type child struct {
	process *os.Process   // nil if it could not start
	exited  chan struct{} // closed once result is set
	result  Result
	signal  os.Signal // that ended it, if any
}

// run runs p to its end.
func (w *workspace) run(p process) Result { return w.start(p).wait() }

// start starts p, or gives it to a clang that stands by.
func (w *workspace) start(p process) *child {
	if c := w.handOver(p); c != nil {
		return c
	}
	argv, err := w.fit(p.argv)
	if err != nil {
		return failed(err)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = w.cwd, p.stdin, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), p.env...)
	if p.direct {
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	} else if p.filter != nil {
		cmd.Stderr = p.filter(&stderr)
	}
	live.Lock()
	defer live.Unlock()
	if err := cmd.Start(); err != nil {
		return failed(err)
	}
	c := &child{process: cmd.Process, exited: make(chan struct{})}
	live.children[c] = true
	go func() {
		defer close(c.exited)
		if err := cmd.Wait(); cmd.ProcessState == nil {
			c.result = failure(err)
			return
		}
		c.result = Result{stdout.Bytes(), stderr.Bytes(), cmd.ProcessState.ExitCode()}
		if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
			c.signal, c.result.Exit = status.Signal(), 128+int(status.Signal())
		}
	}()
	return c
}

// failed returns a child that could not start.
func failed(err error) *child {
	c := &child{exited: make(chan struct{}), result: failure(err)}
	close(c.exited)
	return c
}

// wait returns the child's result, unless a signal is ending this process.
func (c *child) wait() Result {
	c.collect()
	if slices.Contains(fatalSignals, c.signal) {
		time.Sleep(200 * time.Millisecond) // sent to the whole group, it is about to end us too
	}
	return c.result
}

// stop ends the child in a way that lets clang remove its partial output.
func (c *child) stop() {
	if c.process != nil {
		c.process.Signal(syscall.SIGTERM)
	}
	c.collect()
}

func (c *child) collect() {
	<-c.exited
	live.Lock()
	defer live.Unlock()
	delete(live.children, c)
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
