package driver

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
)

// What is built must not depend on the machine's load.
func TestLoadChangesNoFile(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		s := newSandbox(t, c)
		for _, args := range []string{"-g -MD -c changed.c", "-g -gsplit-dwarf -fstack-usage -c changed.c", "-shared -fPIC changed.c unchanged.c"} {
			var outcomes []map[string]string
			for _, load := range []string{idle, busy} {
				s.reset()
				s.run(load + "fullrestrict cc -O2 " + args)
				outcomes = append(outcomes, s.files())
			}
			if !reflect.DeepEqual(outcomes[0], outcomes[1]) {
				t.Errorf("%s: the files differ", args)
			}
		}
		s.expectNoTemporaries()
	})
}

// The user's command gives the plan that -### would, and its result stands.
func TestHeadStart(t *testing.T) {
	for _, c := range clangtest.All(t) {
		t.Run(fmt.Sprint(c.Major), func(t *testing.T) {
			s := newSandbox(t, c)
			t.Chdir(s.dir)
			args := strings.Fields("-O2 -Wall -DWARN -lm -c unchanged.c")
			v := &invocation{clang: c, command: c.Command(false), args: args, verbatim: args, line: readCommandLine(args, false)}
			v.useIdle(1)
			got, err := v.plan(v.work, true)
			if err != nil || got.early == nil || len(v.work.standbys) != 1 {
				t.Fatalf("%s: got %+v, %v", c.Path, got, err)
			}
			result := got.early.wait()
			want, err := v.work.plan(v.command, args)
			if err != nil || !slices.Equal(got.jobs[0], want.jobs[0]) || got.warnings != want.warnings || !regular("unchanged.o") {
				t.Errorf("%s: got %+v, want %+v, %v", c.Path, got, want, err)
			}
			if again := v.work.run(process{argv: want.jobs[0]}); len(v.work.standbys) > 0 || len(result.Stderr) == 0 || !reflect.DeepEqual(again, result) {
				t.Errorf("%s: the standby gave %+v, and the command %+v", c.Path, again, result)
			}
			v.work.close()
		})
	}
}

// A signal reaches the clangs that run ahead, and they leave nothing behind.
func TestSignalWhileAhead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	s.run("mkfifo never.h")
	before := s.files()
	cmd := s.command(idle + "exec env --default-signal fullrestrict cc -O2 -include never.h -c changed.c")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	header, err := os.OpenFile(s.dir+"/never.h", os.O_WRONLY, 0) // returns once a clang reads it
	if err != nil {
		t.Fatal(err)
	}
	defer header.Close()
	time.Sleep(100 * time.Millisecond)
	cmd.Process.Signal(syscall.SIGTERM)
	cmd.Wait()
	if _, err := header.WriteString("\n"); err == nil || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("ended with %v, and writing to its clangs gave %v", cmd.ProcessState, err)
	}
	if !reflect.DeepEqual(s.files(), before) {
		t.Error("files were left")
	}
	s.expectNoTemporaries()
}
