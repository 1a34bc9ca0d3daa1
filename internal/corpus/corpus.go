// Package corpus builds real programs through their own build systems, with
// any compiler, and runs their checks and a workload.
//
// The sources are Debian's. They are fetched into the user's cache, and are no
// part of this project.
package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fullrestrict/internal/harness"
)

// A Recipe says how to build and exercise one program. Its steps are shell
// scripts. All but Bootstrap run in the build folder, with CC, CXX, CFLAGS and
// CXXFLAGS set, SRC naming the source tree and DATA naming testdata/programs.
type Recipe struct {
	Name      string
	Package   string // the Debian source package; empty for a program in DATA
	Flags     string // the flags that the program is usually built with
	Bootstrap string // runs once, in the source tree
	Configure string
	Make      string // the full build
	Check     string // the program's own tests
	Prepare   string // makes what the workload needs
	Workload  string // a few seconds of typical work
	Result    string // prints what the workload computed, for comparing builds
}

// Select returns the named recipes, or all of them if there are no names.
func Select(names []string) ([]Recipe, error) {
	if len(names) == 0 {
		return Recipes, nil
	}
	var recipes []Recipe
	for _, name := range names {
		i := slices.IndexFunc(Recipes, func(r Recipe) bool { return r.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("no program is named %q", name)
		}
		recipes = append(recipes, Recipes[i])
	}
	return recipes, nil
}

// Source returns the program's source tree, which builds leave unchanged.
func (r Recipe) Source() (string, error) {
	if r.Package == "" {
		return dataDir()
	}
	return Cached(r.Package, func(scratch string) (string, error) {
		tree, err := debianSource(r.Package, scratch)
		if err == nil {
			_, err = shell(tree, nil, r.Bootstrap)
		}
		return tree, err
	})
}

func dataDir() (string, error) {
	root, err := harness.Root()
	return filepath.Join(root, "testdata", "programs"), err
}

// A Build is a program built in a folder of its own.
type Build struct {
	Recipe
	Dir  string
	Made harness.Outcome // of the Make step, which runs one job at a time
	env  []string
}

// Build configures and builds the program in dir, which it empties first. The
// flags follow the recipe's own, on compiles and links alike.
func (r Recipe) Build(cc harness.Compiler, flags, dir string) (*Build, error) {
	src, err := r.Source()
	if err != nil {
		return nil, err
	}
	data, err := dataDir()
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	flags = strings.TrimSpace(r.Flags + " " + flags)
	b := &Build{Recipe: r, Dir: dir, env: append([]string{
		"CC=" + strings.Join(cc.C, " "), "CXX=" + strings.Join(cc.CXX, " "),
		"CFLAGS=" + flags, "CXXFLAGS=" + flags,
		"SRC=" + src, "DATA=" + data, "MAKEFLAGS=",
	}, cc.Env...)}
	if _, err := b.Shell(r.Configure); err != nil {
		return nil, err
	}
	if b.Made, err = b.Shell(r.Make); err != nil {
		return nil, err
	}
	_, err = b.Shell(r.Prepare)
	return b, err
}

// Shell runs one of the recipe's steps, or any other script, in the build.
func (b *Build) Shell(script string) (harness.Outcome, error) {
	out, err := shell(b.Dir, b.env, script)
	if err != nil {
		err = fmt.Errorf("%s, in %s: %w", b.Name, b.Dir, err)
	}
	return out, err
}
