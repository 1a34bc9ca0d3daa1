package driver

import (
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
)

// testdata/project links only if both of its files got their facts.
func TestBuildSystems(t *testing.T) {
	const links = "export CC=fullrestrict-cc CXX=fullrestrict-c++; "
	const cmake = "cmake -B b -DCMAKE_BUILD_TYPE=Release "
	for name, test := range map[string]struct{ script, says string }{
		"plain clang cannot": {`! make -f plain.mk CC="$CLANG" CXX="$CLANG -lstdc++" 2>&1`, "facts_were_not_used"},
		"make":               {`make -j2 -f plain.mk CC="fullrestrict cc" CXX="fullrestrict c++"; ./program; cat lib.d`, "lib.o: lib.c"},
		"autoconf":           {`autoreconf -i; ./configure CC="fullrestrict cc" CXX="fullrestrict c++"; make; ./program`, "dependency style of fullrestrict cc... gcc3"},
		"cmake":              {links + cmake + `; cmake --build b; b/program`, "The CXX compiler identification is Clang"},
		"cmake launcher": {`CC=$CLANG CXX=${CLANG/%clang/clang++}; export CC CXX=${CXX/clang-/clang++-}; ` + cmake +
			`-GNinja -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=fullrestrict; ninja -vC b; b/program`, "fullrestrict /"},
		"meson": {links + `meson setup b; ninja -C b; b/program`, "fullrestrict-cc (clang"},
		"ccache": {`export CCACHE_DIR=$PWD/cache
			build() { rm -f *.o; make -f plain.mk CC="ccache fullrestrict-cc $1" CXX="ccache fullrestrict c++"; }
			build; build; ./program; ccache --print-stats
			if build -fno-full-restrict; then exit 1; fi`, "direct_cache_hit\t2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newSandbox(t, clangtest.Newest(t)).expect("cd project; "+test.script, test.says)
		})
	}
}

func TestDistcc(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	// Started by root, the server becomes another user.
	if err := os.Chmod(bin, 0o755); err != nil {
		t.Fatal(err)
	}
	s.run(fmt.Sprintf(`printf '%%s\n' %[1]s/fullrestrict-{cc,c++} >%[1]s/allowed; chmod a+rx %[1]s/{allowed,fullrestrict}`, bin))
	server := s.command(fmt.Sprintf("TMPDIR=/tmp DISTCC_CMDLIST=%s/allowed exec distccd --daemon --no-detach --no-fork "+
		"--log-stderr --listen 127.0.0.1 --allow 127.0.0.1 --port %d", bin, address.Port))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer server.Wait()
	defer server.Process.Kill()
	for range 200 {
		if connection, err := net.Dial("tcp", address.String()); err == nil {
			connection.Close()
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	s.expect(fmt.Sprintf(`cd project; export DISTCC_HOSTS=%s DISTCC_FALLBACK=0 DISTCC_DIR=$PWD DISTCC_VERBOSE=1
		distcc fullrestrict-cc -O2 -c lib.c -o lib.o 2>&1; distcc fullrestrict-c++ -O2 -c main.cpp -o main.o 2>&1
		fullrestrict c++ lib.o main.o -o program; ./program`, address), "compile lib.c on "+address.String())
}

func TestCrossCompiling(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		s := newSandbox(t, c)
		for _, target := range []string{"aarch64-linux-gnu", "riscv64-linux-gnu"} {
			for _, file := range []string{"lib.c", "main.cpp"} {
				command := " -O2 -S -o - --target=" + target + " project/" + file
				s.expect("$CLANG"+command, "facts_were_not_used")
				s.expectProven("fullrestrict cc" + command)
			}
		}
	})
}

// expectProven checks that the assembly from a script has lost its check.
func (s *sandbox) expectProven(script string) {
	s.Helper()
	if out := s.run(script); strings.Contains(out, "facts_were_not_used") || !strings.Contains(out, "check") {
		s.Errorf("%s\ndid not use the facts:\n%s", script, out)
	}
}

var (
	frameName    = regexp.MustCompile(`(?m)^#\d+ +(?:0x\w+ in )?(\w+) .* at (\S+)$`)
	variableLine = regexp.MustCompile(`(?m)^(\w+) = (.*)$`)
)

// In gdb, each frame and variable of clang's build is in ours, and each number
// that clang's build can show is the same.
func TestDebugger(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		s := newSandbox(t, c)
		look := func(cc string) (frames, variables [][]string) {
			out := s.run(cc + ` -O2 -g debugged.c -o program; ./program
				gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'set width 0' -ex 'break stop' -ex run -ex bt \
					-ex 'frame apply 3 -q info args' -ex 'frame apply 3 -q info locals' program`)
			return frameName.FindAllStringSubmatch(out, -1), variableLine.FindAllStringSubmatch(out, -1)
		}
		wantFrames, wantVariables := look("$CLANG")
		frames, variables := look("fullrestrict cc")
		if len(wantFrames) != 4 || !slices.EqualFunc(frames, wantFrames, func(a, b []string) bool { return slices.Equal(a[1:], b[1:]) }) {
			t.Errorf("frames: got %q, want %q", frames, wantFrames)
		}
		for _, want := range wantVariables {
			if !slices.ContainsFunc(variables, func(got []string) bool {
				return got[1] == want[1] && (got[2] == want[2] || strings.Trim(want[2], "0123456789") != "")
			}) {
				t.Errorf("no %q among %q", want[0], variables)
			}
		}
		if len(variables) != len(wantVariables) || len(variables) < 10 {
			t.Errorf("variables: got %q, want %q", variables, wantVariables)
		}
	})
}

// The package's files, and a copy from make install, work far from the checkout.
func TestInstalled(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, "ROOT="+root+"/../..")
	s.run(`arch=$(go env GOARCH)
		DIST=$PWD/dist make -C "$ROOT" dist PLATFORMS=linux/$arch
		dpkg-deb -x dist/fullrestrict_*_$arch.deb deb
		mkdir archive; tar -xf dist/*.tar.gz -C archive --strip-components=1
		cmp deb/usr/bin/fullrestrict archive/bin/fullrestrict-cc
		make -C "$ROOT" install BIN="$PWD/bin" PREFIX="$PWD/my prefix"`)
	for _, prefix := range []string{"deb/usr", "my prefix"} {
		s.expect(`PATH="$PWD/`+prefix+`/bin:/usr/bin:/bin"; cd project; fullrestrict version
			make -Bf plain.mk CC=fullrestrict-cc CXX=fullrestrict-c++; ./program
			echo 'void check_c(int *, int *); void facts_were_not_used(void) {} int main(void) { int n; check_c(&n, &n); }' >bad.c
			fullrestrict-cc -O1 -fsanitize=restrict lib.c bad.c -o bad; ! ./bad 2>&1`, "fullrestrict 0.", "lib.c:8")
	}
}
