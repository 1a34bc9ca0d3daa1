package driver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fullrestrict/internal/compile"
	"fullrestrict/internal/debuginfo"
)

// build compiles the unit in two halves, with our step between them, and
// returns the exit code. Whenever that step has nothing to add or goes wrong,
// the original job runs instead, so the result is clang's own by construction.
// With race set, that job starts at once, beside the front half.
func (u *Unit) build(race bool) int {
	if err := u.readPipe(); err != nil {
		return report(err)
	}
	plain := u.startPlain(race)
	defer plain.cancel()

	staged := u.stage(frontFiles...)
	ir, front := u.front(u.withLifetimes(staged.job))
	if front.Exit == 1 && len(front.Stderr) > 0 { // an error in the source
		staged.commit()
		return front.show()
	}
	if front.Exit != 0 {
		return u.fallBack(plain, nil, fmt.Errorf("clang's front end failed with debug types on: %w", front.Err()))
	}
	out, changed, err := u.transform(ir)
	if err != nil {
		return u.fallBack(plain, ir, err)
	}
	if !changed && !u.Flags.Dialect {
		return plain.finish().show()
	}
	if !changed {
		out = ir
	}
	plain.cancel()
	if err := staged.commit(); err != nil {
		return report(err)
	}
	out = debuginfo.Reduce(out, u.job.debugLevel())
	if u.Flags.Dialect {
		front.show()
		if err := Publish(u.job.output(), out); err != nil {
			return report(err)
		}
		return 0
	}

	back := u.back(u.job, out)
	if back.Exit != 0 || bytes.Contains(back.Stderr, []byte("ignoring invalid debug info")) {
		return u.fallBack(plain, ir, fmt.Errorf("clang's back end refused our IR: %s", bytes.TrimSpace(back.Stderr)))
	}
	remarks, others := u.renderRemarks(back.Stderr)
	if u.job.traces() {
		remarks = back.Stderr
	} else if others {
		// A back-end warning has lost its place and its pragmas. Clang's own
		// diagnostics for the file stand in for it, and decide success.
		j := u.job.without(slices.Concat(backFiles, remarkRequests)...).writingTo(os.DevNull)
		if front = u.run(context.Background(), j, u.piped); front.Exit != 0 {
			return front.show()
		}
	}
	return Result{Stdout: append(front.Stdout, back.Stdout...), Stderr: mergeRemarks(front.Stderr, remarks)}.show()
}

func (u *Unit) transform(ir []byte) (out []byte, changed bool, err error) {
	if u.Flags.sanitizes() {
		out, err = u.instrument(ir)
		return out, true, err
	}
	return compile.Transform(u.Source(), ir, u.Options())
}

// fallBack compiles the unit plainly after a failure of ours. If clang fails
// too, the fault lies in the source, and only clang's diagnostics are shown.
func (u *Unit) fallBack(plain *plainRun, ir []byte, cause error) int {
	if exit := plain.finish().show(); exit != 0 {
		return exit
	}
	reason, _, _ := strings.Cut(cause.Error(), "\n")
	where, err := u.saveReproducer(ir, cause)
	if where = "reproducer in " + where; err != nil {
		where = fmt.Sprint("no reproducer: ", err)
	}
	// A plain object is no answer to a request for checks or for the dialect.
	if strict() || u.Flags.everyFile() {
		return report(fmt.Errorf("%s: %s (%s)", u.Source(), reason, where))
	}
	fmt.Fprintf(os.Stderr, "fullrestrict: warning: %s: compiled by plain clang: %s (%s)\n", u.Source(), reason, where)
	return 0
}

func (u *Unit) saveReproducer(ir []byte, cause error) (string, error) {
	dir, err := os.MkdirTemp("", "fullrestrict-reproducer-")
	if err != nil {
		return "", err
	}
	cwd, _ := os.Getwd()
	notes := fmt.Sprintf("%v\n\nDirectory: %s\nCommand: %s\nClang's job: %s\n\n"+
		"input.ll is the front end's output. To repeat our step:\n  fullrestrict opt --passes=default input.ll\n",
		cause, cwd, joinWords(os.Args), joinWords(u.job))
	return dir, cmp.Or(
		os.WriteFile(filepath.Join(dir, "README.txt"), []byte(notes), 0o666),
		os.WriteFile(filepath.Join(dir, "input.ll"), ir, 0o666))
}

// A stagedJob writes some of its files in the workspace, until it is known
// that they are wanted.
type stagedJob struct {
	job   job
	files [][2]string // temporary and final path
}

func (u *Unit) stage(patterns ...string) stagedJob {
	s := stagedJob{job: u.job}
	for _, pattern := range patterns {
		if final := u.job.last(pattern); final != "" {
			temporary := u.work.file("staged")
			s.job = s.job.without(pattern).with(strings.TrimSpace(pattern), temporary)
			s.files = append(s.files, [2]string{temporary, final})
		}
	}
	return s
}

// commit gives the files their final names.
func (s stagedJob) commit() error {
	for _, file := range s.files {
		data, err := os.ReadFile(file[0])
		if errors.Is(err, os.ErrNotExist) {
			discard(file[1])
		} else if err != nil {
			return err
		} else if err := Publish(file[1], data); err != nil {
			return err
		}
	}
	return nil
}

// A plainRun is the original job, which may have been started ahead of need.
type plainRun struct {
	unit   *Unit
	staged stagedJob
	stop   context.CancelFunc
	early  chan Result // nil unless the job was started and not yet collected
}

func (u *Unit) startPlain(race bool) *plainRun {
	p := &plainRun{unit: u}
	if race && !u.job.has(backFiles...) && !u.job.traces() {
		ctx, stop := context.WithCancel(context.Background())
		early := make(chan Result, 1)
		p.staged, p.stop, p.early = u.stage(append([]string{"-o "}, frontFiles...)...), stop, early
		go func() { early <- u.run(ctx, p.staged.job, u.piped) }()
	}
	return p
}

func (p *plainRun) cancel() {
	if p.early != nil {
		p.stop()
		<-p.early
		p.early = nil
	}
}

// finish runs the job to its end, with its files in place.
func (p *plainRun) finish() Result {
	if p.early != nil {
		result := <-p.early
		p.stop()
		p.early = nil
		if result.Exit == 0 && p.staged.commit() == nil {
			return result
		}
	}
	return p.unit.run(context.Background(), p.unit.job, p.unit.piped)
}
