package driver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/compile"
	"fullrestrict/internal/debuginfo"
	"fullrestrict/internal/scan"
)

// A Unit is the compilation of one source file, which can run in two halves.
type Unit struct {
	// Flags are our own options from the command line.
	Flags Flags

	clang *clang.Clang
	work  *workspace
	job   job
	// piped is the source, if it came from a pipe and cannot be read again.
	piped []byte
	scan  scan.Verdict
	// stepping is set if a later job of the command finishes this one's output, as under -save-temps.
	stepping bool
	// hidesTypes is set if the front half's debug info may lack a restrict.
	hidesTypes bool
}

// Open prepares the one C, C++ or IR file that a clang command line compiles,
// for tools that want to look at its halves. Paths are relative to dir, or to
// the current directory if dir is empty. No method of the unit writes the
// command's output or side files. Close it after use.
func Open(c *clang.Clang, cxx bool, dir string, args []string) (u *Unit, err error) {
	work, err := newWorkspace(dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			work.close()
		}
	}()
	args, _ = expand(dir, args)
	flags, args := takeFlags(args)
	args = job(args).without("-save-temps*", "--save-temps*", "-fembed-bitcode*")
	p, err := work.plan(c.Command(cxx), append([]string{"-c", "-Qunused-arguments"}, args...))
	if err != nil {
		return nil, err
	}
	jobs := slices.DeleteFunc(p.jobs, func(j job) bool {
		return !j.generatesCode() || !j.isC() && !j.isCXX() && j.language() != "ir"
	})
	if len(jobs) != 1 {
		return nil, fmt.Errorf("the command compiles %d C or C++ files, where one is needed", len(jobs))
	}
	u = &Unit{Flags: flags, clang: c, work: work, scan: scan.Unsure}
	if dir == "" {
		u.scan = flags.scanJob(jobs[0], nil)
	}
	u.job = jobs[0].without(slices.Concat(frontFiles, frontOnly, backFiles)...).writingTo(os.DevNull)
	return u, u.readPipe()
}

// Close removes the unit's temporary files.
func (u *Unit) Close() { u.work.close() }

// Source returns the name of the source file, as the command line spells it.
func (u *Unit) Source() string { return u.job.input() }

// Optimises reports whether the unit is compiled above -O0.
func (u *Unit) Optimises() bool { return u.job.optimises() }

// Exotic reports whether fullrestrict cc leaves the unit to plain clang,
// whatever it holds: coverage builds, offloading, modules and the like.
func (u *Unit) Exotic() bool { return u.job.isExotic() }

// Options returns what compile.Transform needs to know. Call it after Front.
func (u *Unit) Options() compile.Options {
	level := u.job.last("-O*")
	options := compile.Options{
		LTO:                u.job.has("-flto=*", "-flto") || u.job.has("-emit-llvm-bc") && !u.stepping, // bitcode is there to be linked
		Size:               level == "-Os" || level == "-Oz",
		NoNoaliasArguments: u.Flags.NoNoaliasArguments,
		Force:              u.Flags.Force,
		Fault:              u.Flags.Fault,
		Dialect:            u.Flags.Dialect,
	}
	if u.hidesTypes {
		options.Types = u.types
	}
	return options
}

// Front returns the unit's unoptimised IR, with debug types. If clang rejects
// the source, the error holds its diagnostics.
func (u *Unit) Front() ([]byte, error) {
	ir, result := u.front(u.job)
	return ir, result.Err()
}

// Back optimises and compiles IR with the unit's options and any further cc1
// options, such as "-opt-record-file", PATH. The object is thrown away, unless
// those include "-o", PATH; "-o", "-" puts it in the result.
func (u *Unit) Back(ir []byte, cc1 ...string) Result {
	j := u.job.with(cc1...)
	if job(cc1).has(actions...) {
		j = u.job.without(actions...).with(cc1...)
	}
	return u.back(j, debuginfo.Reduce(ir, j.debugLevel()))
}

func (u *Unit) front(j job) ([]byte, Result) {
	path := u.work.file("front.ll")
	defer os.Remove(path)
	result := u.run(j.frontHalf(path, u.clang.Major), u.piped)
	if result.Exit != 0 {
		return nil, result
	}
	ir, err := os.ReadFile(path)
	if err != nil {
		return nil, failure(err)
	}
	u.hidesTypes = u.job.language() != "ir" && hidesTypes(ir, u.scan)
	return ir, result
}

func (u *Unit) back(j job, ir []byte) Result {
	return u.run(j.backHalf(), ir)
}

func (u *Unit) run(j job, content []byte) Result { return u.start(j, content).wait() }

// start starts a cc1 job. If content is not nil, the job finds it in place of its
// input. The name stays, since clang writes it into objects and side files.
func (u *Unit) start(j job, content []byte) *child {
	if content == nil {
		return u.work.start(process{argv: j})
	}
	if j.input() == "-" {
		return u.work.start(process{argv: j, stdin: bytes.NewReader(content)})
	}
	name, err1 := filepath.Abs(u.work.resolve(j.input()))
	path, err2 := u.work.write("input", content)
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace
	overlay, err3 := u.work.write("overlay.yaml", fmt.Appendf(nil,
		`{"version": 0, "use-external-names": false, "roots": [{"type": "file", "name": "%s", "external-contents": "%s"}]}`,
		quote(name), quote(path)))
	if err := errors.Join(err1, err2, err3); err != nil {
		return failed(err)
	}
	return u.work.start(process{argv: j.with("-ivfsoverlay", overlay)})
}

// readPipe keeps a source that can be read only once.
func (u *Unit) readPipe() (err error) {
	switch path := u.work.resolve(u.Source()); {
	case u.piped != nil:
	case u.Source() == "-":
		u.piped, err = io.ReadAll(os.Stdin)
	case path == "/dev/stdin" || !regular(path):
		u.piped, err = os.ReadFile(path)
	}
	return err
}

// text returns the source.
func (u *Unit) text() ([]byte, error) {
	if u.piped != nil {
		return u.piped, nil
	}
	return os.ReadFile(u.work.resolve(u.Source()))
}
