package driver

// Whether a file changes is known only after its front half, and every clang
// process takes some 20 ms to load. Where a processor is idle, neither has to
// be waited for. None of this changes what is built.

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// idleProcessors returns how many more clangs could run at no cost to the
// build: none if make is rationing jobs, or if the system does not say.
func idleProcessors() int {
	if strings.Contains(os.Getenv("MAKEFLAGS"), "--jobserver") {
		return 0
	}
	// Linux's count of running threads may include our own, and those that have
	// just gone to sleep, such as our parent. A pause lets it drop them.
	const readings = 12
	for range readings {
		syscall.Select(0, nil, nil, nil, &syscall.Timeval{Usec: 1})
		load, _ := os.ReadFile("/proc/loadavg")
		var average float64
		var running int
		if _, err := fmt.Sscanf(string(load), "%f %f %f %d", &average, &average, &average, &running); err != nil {
			return 0
		}
		if idle := runtime.GOMAXPROCS(0) - running; idle > 0 {
			return idle
		}
	}
	return 0
}

// A headStart is what a command does with idle processors.
type headStart struct {
	idle       int
	executable string // of clang's jobs; "" if none is to be started ahead
	// whole is the user's command, if it was started as it is. Its log is the plan, and it runs on as the original job.
	whole *child
	log   jobLog
}

// startAhead makes the head start, unless that was done before.
func (v *invocation) startAhead() {
	if v.ahead == nil {
		v.useIdle(idleProcessors())
	}
}

func (v *invocation) useIdle(idle int) {
	h := &headStart{idle: idle}
	v.ahead = h
	compiles := len(v.line.sources) > 0 && !v.line.stopsEarly && (v.flags.everyFile() || v.line.options.optimises() && !v.flags.Off)
	if h.idle == 0 || !compiles {
		return
	}
	if h.executable = v.executable(); h.executable == "" || !v.mayStartWhole() {
		return
	}
	work, err := v.workspace()
	if err != nil {
		return
	}
	argv := slices.Concat(v.command, v.verbatim, colourFor(v.args))
	h.log.complete = make(chan struct{})
	h.whole = work.start(process{argv: argv, stdin: os.Stdin, env: []string{"CC_PRINT_OPTIONS=1", "CC_PRINT_OPTIONS_FILE=/dev/stderr", "TMPDIR=" + work.temp},
		filter: func(stderr io.Writer) io.Writer { h.log.rest = stderr; return &h.log }})
}

// plan returns the command's plan. With ours set, it readies clangs for a file's two halves meanwhile.
func (v *invocation) plan(work *workspace, ours bool) (*plan, error) {
	v.startAhead()
	h := v.ahead
	if ours && h.executable != "" {
		// The front half needs one, and so does the back half or the original job. To ready both takes a third processor.
		clangs := 2
		if h.idle > 1 && !v.flags.everyFile() {
			clangs++
		}
		if h.whole != nil {
			clangs--
		}
		work.standBy(h.executable, clangs)
	}
	colour := colourFor(v.args)
	if p := h.loggedPlan(colour != nil); p != nil {
		return p, nil
	}
	return work.plan(v.command, v.args, colour...)
}

// loggedPlan returns the plan of the command that was started whole. If that
// will not do, it waits for the command, which may have children that a signal
// would miss, and returns nil.
func (h *headStart) loggedPlan(coloured bool) *plan {
	if h.whole == nil {
		return nil
	}
	select {
	case <-h.log.complete:
	case <-h.whole.exited:
	}
	p, err := readPlan(string(h.log.text), false)
	if err != nil || !p.inProcess || len(p.jobs) != 1 || !p.jobs[0].isCC1() ||
		coloured && p.jobs[0].has(recordings...) { // which would show our flag
		h.whole.wait()
		return nil
	}
	p.early = h.whole
	return p
}

// executable returns the program of clang's jobs, or "" unless that is the
// driver itself and runs them in its own process. A wrapper might do anything.
func (v *invocation) executable() string {
	key := slices.Concat([]string{"executable", v.clang.Identity}, v.command)
	path, _ := v.learn(key, []string{"-fsyntax-only", "-x", "c", os.DevNull}, func(p *plan) string {
		driver, _ := os.Stat(v.command[0])
		if program, _ := os.Stat(p.jobs[0][0]); p.inProcess && os.SameFile(driver, program) {
			return p.jobs[0][0]
		}
		return ""
	})
	return path
}

// notWhole are the options that make several jobs of one file, hide where it is written, or record the command.
var notWhole = []string{"-save-temps*", "--save-temps*", "-fno-integrated-*", "-no-integrated-*", "-fembed-bitcode*", "-fproc-stat-report*",
	"-MJ*", "-gen-cdb-fragment-path", "--offload*", "-fopenmp-targets=*", "--output*", "-working-directory*",
	"--", "-frecord-*", "-grecord-*"}

// mayStartWhole reports whether the command, as the user gave it, can serve as
// both the plan and the original job: it is one job, and all that it does can
// be done over.
func (v *invocation) mayStartWhole() bool {
	line := v.line
	if v.flags.everyFile() || v.flags.Warning.On || v.verbose || os.Getenv("CCC_OVERRIDE_OPTIONS") != "" ||
		line.inputs != 1 || !line.options.has("-c", "-S") || line.options.has(notWhole...) {
		return false
	}
	source := line.sources[0].path
	return regular(source) && !hasAnyPrefix(source, "/dev/", "/proc/") && !slices.ContainsFunc(line.options.values("-o ", "-o*"), func(output string) bool {
		return !replaceable(output) && output != os.DevNull && output != "-"
	})
}

// logHeading comes before each job that the driver logs under CC_PRINT_OPTIONS.
const logHeading = "[Logging clang options]"

// A jobLog keeps a driver's stderr up to the end of the first job that it logs, and passes on the rest.
type jobLog struct {
	text     []byte
	complete chan struct{} // closed once text is
	rest     io.Writer
	passing  bool
}

func (l *jobLog) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		if l.passing {
			l.rest.Write(line)
			continue
		}
		l.text = append(l.text, line...)
		if bytes.HasSuffix(l.text, []byte("\"\n")) && bytes.Contains(l.text, []byte(logHeading)) {
			l.passing = true
			close(l.complete)
		}
	}
	return len(data), nil
}
