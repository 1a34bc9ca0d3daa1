package driver

import (
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fullrestrict/internal/clang"
	"fullrestrict/internal/clang/clangtest"
)

var wholeMatrix = flag.Bool("whole", false, "run each row of the flag matrix with every clang and every file")

// matrix lists scripts that must go the same with clang and with us as $CC.
var matrix = []string{
	`$CC -O2 -c $F`,
	`$CC -O0 -c $F`,
	`$CC -Os -g -c $F -o "a b é.o"`,
	`$CC -O2 -gline-tables-only -c $F`,
	`$CC -O2 -gline-directives-only -S $F`,
	`$CC -O2 -g -gsplit-dwarf -c $F`,
	`$CC -O2 -g -gdwarf-4 -fdebug-prefix-map=$PWD=/src -c $F`,
	`$CC -O2 -MD -c $F`,
	`$CC -O2 -MMD -MP -MF deps.d -MT target -c $F`,
	`$CC -O2 -Wp,-MD,deps.d -c $F`,
	`$CC -O2 -MD -MF - -c $F`,
	`$CC -O2 -MJ entry.json -c $F`,
	`$CC -O2 -E $F; $CC -O2 -M $F; $CC -O2 -fsyntax-only -Wall -DWARN $F`,
	`$CC --version; $CC -print-search-dirs; $CC -dumpmachine`,
	`$CC -O2 -S $F -o a.s; $CC -O2 -c a.s`,
	`$CC -O2 -S -emit-llvm $F -o a.ll; $CC -O2 -c a.ll`,
	`$CC -O2 -c -emit-llvm $F`,
	`$CC -O2 -flto -c $F`,
	`$CC -O2 -flto=thin -g -c $F`,
	`$CC -O2 -c $F -o /dev/null`,
	`$CC -O2 -c $F -o - >out.o`,
	`$CC -O2 -x c -c - -o a.o <$F`,
	`cat $F | $CC -O2 -I. -x c -c /dev/stdin -o a.o`,
	`$CC -O2 -x c++ -g -c $F`,
	`$CC -O2 -E $F -o a.i; $CC -O2 -c a.i`,
	`cp $F "x y.c"; printf '%s\n' -O2 "'x y.c'" @more >args; echo '-c -o "x\"y.o"' >more; $CC @args`,
	`$CC @<(echo -O2 -c $F)`,
	`echo 'int other;' >other.c; $CC -O2 -c $F other.c`,
	`echo 'int other = ;' >other.c; $CC -O2 -c other.c $F`,
	`echo 'int main(void) {}' >other.c; $CC -O2 $F other.c -o program; ./program; rm program`,
	`$CC -O2 $F -o program 2>&1 | grep 'error: linker'`,
	`$CC -O2 -DERROR -DMAIN $F -o program`,
	`$CC -O2 -fPIC -shared $F -Wl,--no-undefined -o a.so; rm a.so`,
	`echo '#include <stdio.h>' >p.h; $CC -O2 -x c-header p.h -o p.h.pch; $CC -O2 -include p.h -c $F; rm p.h.pch`,
	`$CC -O2 -save-temps -c $F`,
	`$CC -O2 -fno-integrated-as -c $F`,
	`$CC -O2 --coverage -c $F`,
	`$CC -O2 -fprofile-instr-generate -fcoverage-mapping -c $F`,
	`$CC -O2 -fprofile-generate -c $F`,
	`$CC -O2 -fstack-usage -c $F; cut -f1 *.su >&2`,
	`$CC -O2 -ftime-trace -c $F 2>/dev/null; for f in *.json; do : >$f; done`,
	`$CC -O2 -fsave-optimization-record -c $F`,
	`$CC -O2 --serialize-diagnostics a.dia -Wall -DWARN -c $F`,
	`$CC -O2 -fsanitize=address,undefined -S -emit-llvm $F -o - | grep -c '^define.*asan.module_ctor' >&2`,
	`$CC -O2 -fopenmp -DPARALLEL -c $F -o a.o; nm -uj a.o; rm a.o`,
	`$CC -O2 --target=aarch64-linux-gnu -ffreestanding -c $F`,
	`$CC -O2 -Wall -DWARN -c $F`,
	`$CC -O2 -Wall -Werror -DWARN -MD -c $F`,
	`$CC -O2 -Wall -DWARN -fcolor-diagnostics -c $F`,
	`$CC -O2 -Wno-such-warning -lm -c $F`,
	`$CC -O2 -Werror -lm -c $F`,
	`$CC -O2 --no-such-option -c $F`,
	`$CC -O2 -c $F missing.c`,
	`$CC -O2 -c $F -o missing/a.o`,
	`echo stale >a.o; $CC -O2 -DERROR -c $F -o a.o`,
	`$CC -O2 -DBAD_ASM -c $F`,
	`$CC -O2 -DFRAME -Wframe-larger-than=1000 -Wall -DWARN -c $F`,
	`$CC -O2 -DFRAME -Wframe-larger-than=1000 -Werror -c $F`,
	`$CC -O2 -DSTUBBORN=1 -Werror -c $F`,
	`$CC -O2 -DSTUBBORN=2 -Werror -c $F`,
	`$CC -O2 -DREMARK -Rpass=loop-vectorize -Wall -DWARN -c $F 2>&1 | grep -v '^In file included' >&2`,
	`$CC -O2 -H -c $F`,
	`ln -s /proc/self/fd/1 link; $CC -O2 -MD -MF link -c $F >out.d; test -L link`,
	`touch real.d; ln -s real.d link.d; $CC -O2 -MD -MF link.d -c $F; test -L link.d`,
	`touch real.o; ln -s real.o link.o; $CC -O2 -c $F -o link.o`,
	`$CC -O2 -MD -MF $(printf %0250d).d -c $F`,
	`$CC -O2 -MD -MF missing/a.d -c $F`,
	`$CC -O2 -Wall -include <(echo '#define WARN') -c $F`,
	`echo '#define WARN' >w.h; $CC -O2 -Wall -include /dev/stdin -c $F <w.h`,
	`$CC -O2 -fsanitize=dataflow -DMAIN -c $F -o a.o; nm -j a.o; rm a.o`,
	`$CC -O2 -gline-tables-only -fdebug-macro -S $F -o - | grep -c 'section.*debug_mac' >&2`,
	`$CC -O2 -g -frecord-command-line -grecord-command-line -c $F`,
	`$CC -O2 --preprocess -c $F`,
	`$CC -O2 -c $F --output=b.o`,
	`$CC -O2 -c $F -D EMPTY= -I ""`,
	`mkfifo pipe; cat pipe >a.s & $CC -O2 -S $F -o pipe; wait`,
	`echo -fno-integrated-as >c.cfg; $CC -O2 --config ./c.cfg -c $F`,
	`seq -f 'int v%g(void);' 50000 >long.h; $CC -O2 -Wall -DWARN -include long.h -c $F`,
	`seq -f 'int v%g(void);' 50000 >long.h; echo stale >a.o; $CC -O2 -DERROR -MD -include long.h -c $F -o a.o`,
	`$CC -O2 -mllvm -print-after=loop-vectorize -c $F 2>&1 | grep -c "IR Dump"`,
	`mkdir d; cd d; $CC -O2 -working-directory $OLDPWD -c $F`,
	`$CC -O2 -v -c $F 2>&1 | grep -e 'version' -e '^ /' -e search | cut -c1-20 >&2`,
}

func TestMatrix(t *testing.T) {
	all := clangtest.All(t)
	clangtest.Each(t, func(t *testing.T, c *clang.Clang) {
		turn := slices.IndexFunc(all, func(other *clang.Clang) bool { return other.Path == c.Path })
		s := newSandbox(t, c)
		for row, script := range matrix {
			// By default each row meets each file once under each load, and the clangs take turns.
			for column, file := range []string{"changed.c", "unchanged.c", "plain.c"} {
				for k, load := range []string{idle, busy} {
					if k > 0 && file == "plain.c" {
						continue
					}
					if *wholeMatrix || (row+column+k)%len(all) == turn || row == 0 {
						s.compare(load+"F="+file+"; "+script, file != "changed.c")
					}
				}
			}
		}
	})
}

// compare runs a script both ways. If exact, all outputs must be equal, and
// otherwise those that do not depend on the generated code.
func (s *sandbox) compare(script string, exact bool) {
	s.reset()
	want, wantFiles := s.try("CC=$CLANG; "+script), s.files()
	s.reset()
	got, gotFiles := s.try("CC='fullrestrict cc'; "+script), s.files()
	if got.Exit != want.Exit || string(got.Stderr) != string(want.Stderr) || string(got.Stdout) != string(want.Stdout) {
		s.Errorf("%s\ngot exit %d\n%.2000s%s\nwant exit %d\n%.2000s%s", script, got.Exit, got.Stdout, got.Stderr, want.Exit, want.Stdout, want.Stderr)
	}
	gotNames, wantNames := slices.Sorted(maps.Keys(gotFiles)), slices.Sorted(maps.Keys(wantFiles))
	if !slices.Equal(gotNames, wantNames) {
		s.Errorf("%s\ngot files  %q\nwant files %q", script, gotNames, wantNames)
	}
	for name, content := range gotFiles {
		same := exact || slices.Contains([]string{".d", ".json", ".dia", ".i", ".gcno"}, filepath.Ext(name))
		if same && content != wantFiles[name] {
			s.Errorf("%s\n%s differs from clang's", script, name)
		}
		if strings.Contains(content, s.temp) && !strings.Contains(wantFiles[name], s.temp) {
			s.Errorf("%s\n%s holds a temporary path", script, name)
		}
		for _, section := range []string{".debug_info", ".debug_line", ".debug_loc", "!DICompileUnit"} {
			if strings.Contains(content, section) && !strings.Contains(wantFiles[name], section) {
				s.Errorf("%s\n%s has %s, and clang's has not", script, name, section)
			}
		}
	}
	s.expectNoTemporaries()
}
