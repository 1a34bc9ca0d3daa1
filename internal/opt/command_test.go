package opt_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/filetest"
)

// TestCommands runs the scripts in testdata/script, with the command and the newest LLVM's tools on PATH.
func TestCommands(t *testing.T) {
	bin, c := t.TempDir(), clangtest.Newest(t)
	if _, err := clangtest.Build(bin); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"opt", "llvm-as", "llvm-dis"} {
		if err := os.Symlink(tool(t, c, name), filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *filetest.Update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("FULLRESTRICT_CLANG", c.Path)
			env.Setenv("FULLRESTRICT_STRICT", "1")
			return nil
		},
	})
}
