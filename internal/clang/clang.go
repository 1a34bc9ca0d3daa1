// Package clang finds the user's clang and the LLVM tools that go with it.
package clang

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fullrestrict/internal/cache"
)

// The major versions that are tested. A newer clang is accepted.
const (
	Oldest = 14
	Newest = 22
)

// Tested returns the names of the clangs that tests run against, oldest first:
// those in FULLRESTRICT_TEST_CLANGS, or else the four of CI.
func Tested() []string {
	return strings.Fields(cmp.Or(os.Getenv("FULLRESTRICT_TEST_CLANGS"), "clang-14 clang-16 clang-19 clang-22"))
}

// probing is set in the environment of a candidate that is asked its version.
// If that leads back to this program, the candidate is a wrapper around it.
const probing = "FULLRESTRICT_PROBING"

var advice = fmt.Sprintf("install clang %d to %d (Debian, Ubuntu: apt install clang; Fedora: dnf install clang; "+
	"macOS: brew install llvm), or name one in FULLRESTRICT_CLANG", Oldest, Newest)

var errMissing = errors.New("not found")

// Clang is an installed clang of a supported version.
type Clang struct {
	// Path is the absolute path under which it was found. Links are not
	// resolved, since clang reads its mode and target from its own name.
	Path string
	// Major is its major version.
	Major int
	// Version is the first line of its --version.
	Version string
	// Identity changes when the executable does. It is meant for cache keys.
	Identity string
}

// Find returns the clang named by FULLRESTRICT_CLANG, else clang on PATH, else
// the newest clang-N on PATH.
func Find() (*Clang, error) {
	if name := os.Getenv("FULLRESTRICT_CLANG"); name != "" {
		return Named(name)
	}
	c, first := lookup("clang")
	if first == nil {
		return c, nil
	}
	for _, name := range numbered() {
		c, err := lookup(name)
		if err == nil {
			return c, nil
		}
		if errors.Is(first, errMissing) {
			first = err
		}
	}
	if errors.Is(first, errMissing) {
		return nil, fmt.Errorf("no clang on PATH: %s", advice)
	}
	return nil, fmt.Errorf("%w: %s", first, advice)
}

// Named returns the clang with the given path, or the given name on PATH.
func Named(name string) (*Clang, error) {
	c, err := lookup(name)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, advice)
	}
	return c, nil
}

// lookup returns the first program of that name that is not this one.
func lookup(name string) (*Clang, error) {
	if os.Getenv(probing) != "" {
		return nil, errors.New("fullrestrict was started in place of clang")
	}
	paths := []string{name}
	if !strings.Contains(name, "/") {
		paths = nil
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	executable, _ := os.Executable()
	self, _ := os.Stat(executable)
	var first error
	for _, path := range paths {
		info, ok := program(path)
		if !ok || os.SameFile(info, self) {
			continue
		}
		c, err := identify(path, info)
		if err == nil {
			return c, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, fmt.Errorf("%s: %w", name, errMissing))
}

func program(path string) (os.FileInfo, bool) {
	info, err := os.Stat(path)
	return info, err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func identify(path string, info os.FileInfo) (*Clang, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	c := &Clang{Path: path, Identity: fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano())}
	c.Version, err = cache.Get([]string{"version", c.Identity}, func() (string, error) {
		cmd := exec.Command(path, "--version")
		cmd.Env = append(os.Environ(), probing+"=1")
		out, err := cmd.Output()
		line, _, _ := strings.Cut(string(out), "\n")
		return line, err
	})
	if err != nil {
		return nil, fmt.Errorf("%s --version: %w", path, err)
	}
	_, number, _ := strings.Cut(c.Version, "clang version ")
	if _, err := fmt.Sscanf(number, "%d", &c.Major); err != nil {
		return nil, fmt.Errorf("%s is not clang (it says %q)", path, c.Version)
	}
	if c.Major < Oldest {
		return nil, fmt.Errorf("%s is clang %d, which is too old", path, c.Major)
	}
	return c, nil
}

// numbered lists the names clang-N on PATH, newest first. Reading /usr/bin takes
// milliseconds, so the list is kept until one of the directories changes.
func numbered() []string {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	key := []string{"numbered"}
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err == nil {
			key = append(key, dir, strconv.FormatInt(info.ModTime().UnixNano(), 10))
		}
	}
	names, _ := cache.Get(key, func() (string, error) { return strings.Join(listNumbered(dirs), " "), nil })
	return strings.Fields(names)
}

func listNumbered(dirs []string) []string {
	var majors []int
	for _, path := range dirs {
		dir, err := os.Open(path)
		if err != nil {
			continue
		}
		names, _ := dir.Readdirnames(0)
		dir.Close()
		for _, name := range names {
			if suffix, ok := strings.CutPrefix(name, "clang-"); ok {
				if major, err := strconv.Atoi(suffix); err == nil {
					majors = append(majors, major)
				}
			}
		}
	}
	slices.Sort(majors)
	var names []string
	for _, major := range slices.Backward(slices.Compact(majors)) {
		names = append(names, "clang-"+strconv.Itoa(major))
	}
	return names
}

// Command returns the words that start this clang as a C or a C++ compiler.
func (c *Clang) Command(cxx bool) []string {
	dir, name := filepath.Split(c.Path)
	if !cxx || strings.Contains(name, "++") {
		return []string{c.Path}
	}
	twin := dir + strings.Replace(name, "clang", "clang++", 1)
	if info, ok := program(twin); ok && twin != c.Path {
		if own, ok := program(c.Path); ok && os.SameFile(info, own) {
			return []string{twin}
		}
	}
	return []string{c.Path, "--driver-mode=g++"}
}

// Tool returns the path of an LLVM tool, such as llvm-as, opt or
// llvm-symbolizer, preferring the one that was installed with this clang.
func (c *Clang) Tool(name string) (string, error) {
	real, err := filepath.EvalSymlinks(c.Path)
	if err != nil {
		return "", err
	}
	beside := filepath.Join(filepath.Dir(real), name)
	for _, candidate := range []string{beside, fmt.Sprintf("%s-%d", name, c.Major), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no %s for clang %d: install LLVM's tools (Debian, Ubuntu: apt install llvm-%[2]d)", name, c.Major)
}
