package driver

import (
	"bytes"
	"cmp"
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
func (u *Unit) build(plain *plainRun, race bool) int {
	defer plain.cancel()
	if err := u.readPipe(); err != nil {
		return report(err)
	}
	if race {
		plain.race()
	}

	staged := u.stage(frontFiles...)
	ir, front := u.front(u.withLifetimes(staged.job))
	if front.Exit == 1 && len(front.Stderr) > 0 { // an error in the source
		plain.cancel()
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
		return u.fallBack(plain, ir, err)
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
		if front = u.run(j, u.piped); front.Exit != 0 {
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
