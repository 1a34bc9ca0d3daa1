// Package clangtest gives tests the clangs to run against, and the command.
package clangtest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"fullrestrict/internal/clang"
)

// All returns the clangs of clang.Tested. A missing one fails the test.
func All(t testing.TB) []*clang.Clang {
	t.Helper()
	var all []*clang.Clang
	for _, name := range clang.Tested() {
		c, err := clang.Named(name)
		if err != nil {
			t.Fatalf("%v (make test installs what the tests need)", err)
		}
		all = append(all, c)
	}
	return all
}

// Newest returns the last of All.
func Newest(t testing.TB) *clang.Clang {
	t.Helper()
	all := All(t)
	return all[len(all)-1]
}

// Each runs test as a parallel subtest for each of All.
func Each(t *testing.T, test func(t *testing.T, c *clang.Clang)) {
	t.Helper()
	for _, c := range All(t) {
		t.Run(filepath.Base(c.Path), func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// Build builds the fullrestrict command and its two links in dir, and returns
// the command's path. Call it once, from TestMain.
func Build(dir string) (string, error) {
	path := filepath.Join(dir, "fullrestrict")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", path, "fullrestrict/cmd/fullrestrict")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	return path, cmp.Or(cmd.Run(), os.Symlink("fullrestrict", path+"-cc"), os.Symlink("fullrestrict", path+"-c++"))
}
