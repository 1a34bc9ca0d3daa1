package sanitize

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fullrestrict/internal/cache"
	"fullrestrict/internal/clang"
)

//go:embed runtime
var sources embed.FS

// LinkArguments returns what a link command with the given arguments needs
// after them. It builds the run-time library if the cache lacks it.
//
// Each program and shared library gets its own copy. The copies export the same
// symbols, so the dynamic linker makes them all use the first.
func LinkArguments(c *clang.Clang, args []string) ([]string, error) {
	dir, err := buildRuntime(c, targetFlags(args))
	if err != nil {
		return nil, fmt.Errorf("building the sanitizer's run-time library: %w", err)
	}
	has := func(flags ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(flags, arg) })
	}
	// The linker reads these itself, so that an -x among the user's arguments does not apply to them.
	link := []string{"-Xlinker", filepath.Join(dir, "rsan.o"), "-lpthread", "-ldl"}
	if has("-shared", "--shared") {
		link = append(link, "-Wl,-z,nodelete") // the history of accesses points into its constants
	} else if !has("-static", "--static", "-static-pie") {
		link = append(link, "-Xlinker", filepath.Join(dir, "heap.o"), "-Wl,--export-dynamic-symbol=__rsan_*")
	}
	return link, nil
}

// targetFlags returns the arguments that say which machine and which C library a command is for.
func targetFlags(args []string) (flags []string) {
	for i, arg := range args {
		name, _, joined := strings.Cut(arg, "=")
		if !slices.Contains([]string{"-target", "--target", "--sysroot", "--gcc-toolchain", "-march", "-mabi"}, name) {
			continue
		}
		if flags = append(flags, arg); !joined && i+1 < len(args) {
			flags = append(flags, args[i+1])
		}
	}
	return flags
}

// buildRuntime returns the folder of the library's objects for a clang and a target.
func buildRuntime(c *clang.Clang, target []string) (string, error) {
	symbolizer, _ := c.Tool("llvm-addr2line")
	flags := append([]string{"-O2", "-std=gnu11", "-fPIC", "-fasynchronous-unwind-tables", "-fno-strict-aliasing", "-c",
		"-DRSAN_SYMBOLIZER=" + strconv.Quote(cmp.Or(symbolizer, "llvm-addr2line"))}, target...)
	files, err := fs.Sub(sources, "runtime")
	if err != nil {
		return "", err
	}
	key := sha256.New()
	fmt.Fprintf(key, "%q %q", c.Identity, flags)
	names, _ := fs.Glob(files, "*")
	for _, name := range names {
		text, _ := fs.ReadFile(files, name)
		key.Write(text)
	}
	root, err := cache.Dir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, fmt.Sprintf("runtime-%x", key.Sum(nil)[:8]))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}

	// Parallel links may all build it; the first to finish puts its folder in place.
	if err := os.MkdirAll(root, 0o777); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(root, "new")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	if err := os.CopyFS(scratch, files); err != nil {
		return "", err
	}
	for _, name := range []string{"rsan", "heap"} {
		path := filepath.Join(scratch, name)
		command := slices.Concat(c.Command(false), flags, []string{"-ffile-prefix-map=" + scratch + "=.", path + ".c", "-o", path + ".o"})
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w\n%s", err, out)
		}
	}
	if err := os.Rename(scratch, dir); err != nil && !os.IsExist(err) {
		return "", err
	}
	return dir, nil
}
