package driver

import (
	"bytes"
	"errors"
	"os"
	"strings"
)

// A plainRun is a unit's original job, which may have been started ahead of need.
type plainRun struct {
	unit  *Unit
	early *child // nil unless it was started and is not yet collected
	// staged holds the files that early writes in the workspace. It is empty for a command that was started whole.
	staged stagedJob
}

func (p *plainRun) inPlace() bool { return p.staged.job == nil }

// race starts the job, if it can be kept from writing any file in place.
func (p *plainRun) race() {
	u := p.unit
	if p.early != nil || u.job.has(backFiles...) || u.job.traces() {
		return
	}
	if info, err := os.Lstat(u.job.output()); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return // clang may replace the link, and Publish never does
	}
	p.staged = u.stage(append([]string{"-o "}, frontFiles...)...)
	p.early = u.start(p.staged.job, u.piped)
}

// cancel ends the early run, and leaves no output of it.
func (p *plainRun) cancel() {
	if p.early == nil {
		return
	}
	p.early.stop()
	if p.early = nil; p.inPlace() {
		discard(p.unit.job.output())
	}
}

// finish runs the job to its end, with its files in place.
func (p *plainRun) finish() Result {
	if p.early != nil {
		result := p.early.wait()
		p.early = nil
		// An error in the source stands, unless it names one of our temporary files.
		stands := result.Exit == 0 || result.Exit == 1 && p.inPlace() && !bytes.Contains(result.Stderr, []byte(p.unit.work.temp))
		if stands && p.staged.commit() == nil {
			return result
		}
	}
	return p.unit.run(p.unit.job, p.unit.piped)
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
