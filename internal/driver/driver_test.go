package driver

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
)

func TestTakeFlags(t *testing.T) {
	for _, test := range []struct {
		args, rest string
		want       Flags
	}{
		{"-O2 -fno-full-restrict a.c", "-O2 a.c", Flags{Off: true}},
		{"-fno-full-restrict -ffull-restrict -fno-noalias-arguments", "", Flags{NoNoaliasArguments: true}},
		{"-o -fno-full-restrict -- -ffull-restrict-ir", "-o -fno-full-restrict -- -ffull-restrict-ir", Flags{}},
		{"-fsanitize=address,restrict,undefined", "-fsanitize=address,undefined", Flags{SanitizeRestrict: true}},
		{"-fsanitize=restrict,alias-scopes -fno-sanitize=restrict", "", Flags{SanitizeScopes: true}},
		{"-fsanitize=restrict -fno-sanitize=all", "-fno-sanitize=all", Flags{}},
	} {
		got, rest := takeFlags(strings.Fields(test.args))
		if !reflect.DeepEqual(got, test.want) || strings.Join(rest, " ") != test.rest {
			t.Errorf("%s: got %+v and %q", test.args, got, rest)
		}
	}
}

func TestWordsRoundTrip(t *testing.T) {
	words := []string{"", "a b", `"`, `\`, "$x`y`", "two\nlines", "é'"}
	if got := splitWords(joinWords(words)); !slices.Equal(got, words) {
		t.Errorf("got %q", got)
	}
}

// mock puts a script in clang's place, for its jobs too. It logs each start in
// calls, and runs the given lines before it becomes the real clang.
func (s *sandbox) mock(lines string) {
	s.write("mock-clang", `#!/bin/bash
echo "$*" >>`+s.dir+`/calls
if [[ $1 == -### ]]; then "$CLANG" "$@" 2>&1 | sed "s|^ \"[^\"]*\" \"-cc1\"| \"$0\" \"-cc1\"|" >&2; exit; fi
`+lines+`
exec "$CLANG" "$@"
`)
	s.env = append(s.env, "FULLRESTRICT_CLANG="+s.dir+"/mock-clang", "XDG_CACHE_HOME="+s.TempDir(), "MAKEFLAGS=--jobserver-auth=none")
}

func TestClangStartsOnceWithNothingToGain(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	s.mock("")
	s.write("libraries.cpp", "#include <cstdio>\n#include <string.h>\n#include <vector>\n#include <immintrin.h>\n")
	s.run("fullrestrict cc -O2 -c plain.c; fullrestrict cc -O2 -x c++ -c plain.c") // fills the cache
	for _, args := range []string{"-O2 -g -Wall -MD -fPIC -march=native -I. -DX=1 -c plain.c", "-O2 -c libraries.cpp", "-c changed.c",
		"-O2 -O0 -c changed.c", "-O2 -E changed.c", "-O2 -shared plain.o", "--version", "-O2 -c changed.c -fno-full-restrict"} {
		calls := s.run("rm calls; fullrestrict cc " + args + " >/dev/null; cat calls")
		if want := strings.TrimSuffix(args, " -fno-full-restrict") + "\n"; calls != want {
			t.Errorf("%s started:\n%s", args, calls)
		}
	}
}

// However a restrict reaches a file, the quick scan must not hide it.
func TestFactsArrive(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	s.run(`mkdir -p inc root/usr/include; sed 's/\*restrict/*R/' project/lib.c >macro.c; cp project/lib.c inc/lib.h; cp inc/lib.h root/usr/include
		echo '#include <lib.h>' >angled.c; echo '#include "lib.h"' >quoted.c; echo '#include H' >computed.c; echo 'int n;' >empty.c`)
	for _, script := range []string{
		"$CC macro.c -DR=restrict", "$CC macro.c -D R=__restrict", "$CC macro.c -Wp,-DR=restrict", "$CC macro.c --define-macro=R=restrict",
		"$CC macro.c -Xclang -DR=restrict", "echo '#define R restrict' >r.h; $CC macro.c -imacros r.h",
		"$CC angled.c -Iinc", "$CC angled.c -isystem inc", "$CC angled.c -idirafter inc", "$CC quoted.c -iquote inc",
		"$CC angled.c --include-directory inc", "$CC angled.c -iprefix ./ -iwithprefix inc", "$CC angled.c --sysroot=root",
		"CPATH=inc $CC angled.c", "C_INCLUDE_PATH=inc $CC angled.c", `$CC computed.c '-DH="inc/lib.h"'`,
		"$CC empty.c -include inc/lib.h", "$CC empty.c -includeinc/lib.h", "$CC empty.c --include=inc/lib.h",
		"$CLANG -O2 -x c-header inc/lib.h -o any.pch; $CC empty.c -include-pch any.pch",
		"$CLANG -O2 -x c-header inc/lib.h -o gone.h.pch; $CC empty.c -include gone.h",
		"$CC -x c - <project/lib.c", "$CC -xc <(cat project/lib.c)", "$CC -x c inc/lib.h", "$CC -- project/lib.c",
		"$CLANG -E project/lib.c >lib.i; $CC lib.i", "echo -Iinc >c.cfg; $CC angled.c --config ./c.cfg",
		"$CC -O0 --optimize=2 project/lib.c", "$CC -save-temps project/lib.c",
		`cp project/lib.c 'é "a".c'; $CC 'é "a".c'`, `(printf '\xef\xbb\xbf'; sed 's/$/\r/' project/lib.c) >dos.c; $CC dos.c`,
		"$CC ../work/./project/lib.c", "ln -s project/sub link; mkdir project/sub; $CC link/../lib.c",
		"for i in $(seq 20000); do echo -DLONG_NAME_$i; done >long; $CC @long project/lib.c",
		"fullrestrict $CLANG -O2 -S -o - project/lib.c", "fullrestrict fullrestrict-cc -O2 -S -o - project/lib.c",
		// A link or a script named clang leads past itself to the real one.
		"mkdir m; n=${CLANG##*/}; ln -s $(which fullrestrict) m/$n; PATH=$PWD/m:$PATH $n -O2 -S -o - project/lib.c",
		`mkdir s; printf '#!/bin/sh\nexec fullrestrict cc "$@"' >s/clang; chmod +x s/clang; FULLRESTRICT_CLANG= PATH=$PWD/s:$PATH clang -O2 -S -o - project/lib.c`,
	} {
		s.expectProven("CC='fullrestrict cc -O2 -S -o -'; " + script)
	}
	s.expectNoTemporaries()
}

func TestHiddenTypes(t *testing.T) {
	const check = "void facts_were_not_used(void);\nvoid check(ARGUMENT) { *P = 1; *Q = 2; if (*P != 1) facts_were_not_used(); }\n"
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		s := newSandbox(t, c)
		for _, test := range []struct{ flags, text string }{
			{"-xc -DARGUMENT= -DP=p -DQ=q", "extern int *restrict p, *restrict q;\nint f(void) { extern int local; return local; }\n"},
			{"-xc -g -DARGUMENT= -DP=s.p -DQ=s.q", "extern struct { int *restrict p, *restrict q; } s;\n"},
			{"-xc -DARGUMENT= -DP=é -DQ=q", "extern int *restrict é __attribute__((weak)); extern __typeof__(é) q;\n"},
			{"-xc -DARGUMENT= '-DP=({ extern R p[2]; p[1]; })' '-DQ=({ extern struct s s; s.q; })'", "typedef int *restrict R; struct s { R q; };\n"},
			{"-xc++ -DARGUMENT= -DP=n::p -DQ=s.q", "namespace n { extern \"C\" int *__restrict p; }\nstruct S { int *__restrict q; }; extern S s;\n"},
			{"-xc++ -DARGUMENT= -DP=s.p -DQ=s.q", "struct __attribute__((abi_tag(\"v2\"))) S { int *__restrict p, *__restrict q; }; extern S &s;\n"},
			{"-xc++ -DARGUMENT= '-DP=A<X>::p' '-DQ=A<Y>::p'", "enum E { X, Y }; template <E> struct A { static int *__restrict p; };\n"},
			{"-xc++ -DARGUMENT= -DP=n::p '-DQ=A::get()'", "namespace n { extern int *__restrict p; }\n" +
				"class A { static int *__restrict q; public: static int *get() { return q; } };\n"},
			{"-xc++ -g '-DARGUMENT=A &a' -DP=a.p -DQ=a.q", "struct A { A(); int *__restrict p, *__restrict q; };\n"},
		} {
			s.write("input", test.text+check)
			s.expectProven("fullrestrict cc -O2 -S -o - " + test.flags + " input")
		}
	})
}

// A symbol must not get the type of another variable that has its name in the source.
func TestAsmLabels(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		s := newSandbox(t, c)
		s.write("a.c", `extern int *p __asm__("a"), *q __asm__("b");
			extern int *__restrict a __asm__("x"), *__restrict b __asm__("y");
			void use(void) { *a = *b; }
			int main(void) { *p = 1; *q = 2; return *p != 2; }`)
		s.write("b.c", "int n, *a = &n, *b = &n, *x, *y;")
		s.run("$CLANG -c b.c; fullrestrict cc -O2 a.c b.o; ./a.out; fullrestrict cc -O2 b.o -xc++ a.c; ./a.out")
	})
}

// Keeping the steps' files must not change the code.
func TestSaveTemps(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	s.write("a.c", "int f(int *restrict a, int *restrict b) { *a = 1; *b = 2; return *a; }")
	s.expect("fullrestrict cc -O2 -save-temps -c a.c; $CLANG -S -emit-llvm a.bc -o - | grep define", "noalias")
}

// The second front end is for files that need it.
func TestNoNeedlessProbe(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	s.mock("")
	s.write("a.cpp", `extern int *__restrict unused; extern int used; struct Other { Other(); int n; };
		struct Pair { int *__restrict p, *__restrict q; };
		int f(Pair &pair, Other &other) { *pair.p = used; *pair.q = other.n; return *pair.p; }`)
	s.expect("fullrestrict cc -O2 -g -c a.cpp; echo =$(grep -c -e -disable-llvm-passes calls)=", "=1=")
}

func TestTypesProbe(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		s := newSandbox(t, c)
		s.write("a.cpp", `template <class T, int N> class A { static T *__restrict p; }; extern int *__restrict &reference;
			namespace n { extern __thread int *__restrict t; } extern "C" int plain[]; void f() { extern int local; }
			#define plain 1
			// no newline at the end`)
		u, err := Open(c, true, s.dir, strings.Fields("-O2 -g -Werror -Wall -Wfatal-errors a.cpp"))
		if err != nil {
			t.Fatal(err)
		}
		defer u.Close()
		externs := []string{"_ZN1AIfLi2EE1pE", "reference", "_ZN1n1tE", "local", "plain", "_ZTV1B", "a.b", "", "defined", "_Zbad"}
		ir, err := u.types(externs)
		var got []string
		for _, match := range regexp.MustCompile(`(?m)^@`+probePrefix+`(\d) `).FindAllStringSubmatch(string(ir), -1) {
			got = append(got, externs[match[1][0]-'0'])
		}
		if want := externs[:5]; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestDialect(t *testing.T) {
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		s := newSandbox(t, c)
		const cc = "fullrestrict cc -S -emit-llvm -ffull-restrict-ir "
		if out := s.run(cc + "changed.c; cat changed.ll"); !strings.Contains(out, "@llvm.noalias.decl") || strings.Contains(out, "!DI") {
			t.Errorf("want the dialect without debug info:\n%s", out)
		}
		s.expect(cc+"-O2 -g changed.c -o -", "@llvm.noalias.decl", "DW_TAG_restrict_type")
		s.expect(cc+"-O2 plain.c -o -", "@sum")
		s.expect("! fullrestrict cc -c -ffull-restrict-ir changed.c 2>&1", "needs -S -emit-llvm")
	})
}

func TestFallback(t *testing.T) {
	for name, sabotage := range map[string]string{
		"front half crashes": `[[ $* != *-disable-llvm-passes* ]] || kill -SEGV $$`,
		"back half refuses":  `[[ $* != *"-x ir"* ]] || { echo 'error: bad IR' >&2; exit 1; }`,
		"unreadable IR": `if [[ $* =~ -o\ ([^ ]*front.ll) ]]; then
			"$CLANG" "$@"; sed -i 's/^  ret float/  %%% (/' "${BASH_REMATCH[1]}"; exit; fi`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, clangtest.Newest(t))
			s.mock(sabotage)
			result := s.try("FULLRESTRICT_STRICT= fullrestrict cc -O2 -Werror -c changed.c; $CLANG -O2 -c changed.c -o own.o; cmp changed.o own.o")
			warning := regexp.MustCompile(`^fullrestrict: warning: changed.c: compiled by plain clang: .+ \(reproducer in (.+)\)\n$`).FindSubmatch(result.Stderr)
			if result.Exit != 0 || warning == nil {
				t.Fatalf("exit %d\n%s%s", result.Exit, result.Stdout, result.Stderr)
			}
			s.expect("cd "+string(warning[1])+"; ls; cat README.txt", "input.ll", `"changed.c"`)
			s.expect("! fullrestrict cc -O2 -c changed.c 2>&1 && test ! -e changed.o", "fullrestrict: error: changed.c: ", "reproducer in")
		})
	}
}

func TestSignals(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, clangtest.Newest(t))
			s.mock(`if [[ $* == *"-x ir"* ]]; then trap 'touch forwarded; exit 1' INT TERM; touch ready; for i in {1..600}; do sleep 0.1; done; fi`)
			var stderr bytes.Buffer
			cmd := s.command("exec env --default-signal fullrestrict cc -O2 -c changed.c")
			cmd.Stderr = &stderr
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			for i := 0; i < 3000 && !regular(filepath.Join(s.dir, "ready")); i++ {
				time.Sleep(10 * time.Millisecond)
			}
			cmd.Process.Signal(signal)
			cmd.Wait()
			if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal || stderr.Len() > 0 {
				t.Errorf("ended with %v\n%s", cmd.ProcessState, &stderr)
			}
			s.run("test -e forwarded; test ! -e changed.o")
			s.expectNoTemporaries()
		})
	}
}

func TestClosedOutput(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	result := s.try("{ (while echo; do sleep 0.01; done) 2>&- || fullrestrict cc -O2 -S -o - changed.c || echo $? >&2; } | true")
	if string(result.Stderr) != "141\n" {
		t.Errorf("got %q, want a silent exit with 141", result.Stderr)
	}
	s.expectNoTemporaries()
}

func TestJobserverDescriptorsReachJobs(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	s.mock(`[[ $* != *"-x ir"* ]] || echo reached >&7`)
	s.expect("fullrestrict cc -O2 -c changed.c 7>&1", "reached")
}

func TestColourOnATerminal(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, clangtest.Newest(t))
	for _, args := range []string{"-c changed.c", "-c unchanged.c", "-lm -S unchanged.c", "-shared unchanged.c", "-frecord-command-line -S unchanged.c; cat unchanged.s"} {
		show := func(load, cc string) string {
			return s.run(load + `TERM=xterm NO_COLOR= script -qec "` + cc + ` -O2 -Wall -DWARN ` + args + `" /dev/null`)
		}
		want := show("", "$CLANG")
		for _, load := range []string{idle, busy} {
			if got := show(load, "fullrestrict cc"); got != want || !strings.Contains(got, "\x1b[") {
				t.Errorf("%s%s: got %q, want %q", load, args, got, want)
			}
		}
	}
}

func TestOpen(t *testing.T) {
	t.Parallel()
	c := clangtest.Newest(t)
	s := newSandbox(t, c)
	before := s.files()
	u, err := Open(c, false, s.dir, strings.Fields("-Os -MD -c changed.c -o a.o"))
	if err != nil {
		t.Fatal(err)
	}
	ir, err := u.Front()
	if err != nil || !bytes.Contains(ir, []byte("DW_TAG_restrict_type")) || !u.Options().Size {
		t.Errorf("front half: %v\n%s", err, ir)
	}
	if back := u.Back(ir, "-S", "-o", "-"); !bytes.Contains(back.Stdout, []byte("probe:")) || bytes.Contains(back.Stdout, []byte(".loc")) {
		t.Errorf("back half: %s%s", back.Stdout, back.Stderr)
	}
	u.Close()
	if _, err := os.Stat(u.work.temp); err == nil || !reflect.DeepEqual(s.files(), before) {
		t.Error("the unit left files behind")
	}
}
