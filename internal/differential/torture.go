package differential

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"fullrestrict/internal/campaign"
	"fullrestrict/internal/corpus"
	"fullrestrict/internal/harness"
)

// TortureBatches returns GCC's execute tests, in batches. They come from
// Debian's gcc-12-source, and are unpacked into the user's cache.
func TortureBatches() ([][]string, error) {
	dir, err := corpus.Cached("gcc-torture", func(scratch string) (string, error) {
		const script = `mkdir tree && tar -xf /usr/src/gcc-12/gcc-12*.tar.xz -C tree --strip-components=3 \
			--wildcards '*/gcc/testsuite/gcc.c-torture/execute'`
		_, err := harness.Command{Dir: scratch, Args: []string{"sh", "-ec", script}}.Succeed()
		return filepath.Join(scratch, "tree"), err
	})
	if err != nil {
		return nil, err
	}
	var tests []string
	for _, folder := range []string{"", "ieee"} {
		paths, err := filepath.Glob(filepath.Join(dir, "gcc.c-torture", "execute", folder, "*.c"))
		if err != nil {
			return nil, err
		}
		tests = append(tests, paths...)
	}
	return slices.Collect(slices.Chunk(tests, 20)), nil
}

// meaningFlags are the flags in a test's directives that change what it means.
var meaningFlags = regexp.MustCompile(`-f(wrapv|no-strict-overflow|no-strict-aliasing|gnu89-inline|signed-char)\b|-std=\w+`)

// torture builds and runs one test, which aborts if it computes a wrong value.
func torture(cc harness.Compiler, flags, path, text string) error {
	args := slices.Concat(strings.Fields(flags), []string{"-w", "-std=gnu89", "-Wno-int-conversion", "-Wno-return-type",
		"-Wno-incompatible-pointer-types"}, meaningFlags.FindAllString(text, -1), []string{path, "-o", "program", "-lm"})
	return harness.Scratch(nil, func(dir string) error {
		if err := cc.Compile(dir, false, args...); err != nil {
			return err
		}
		_, err := harness.Command{Dir: dir, Args: []string{filepath.Join(dir, "program")}, Limit: 20 * time.Second}.Succeed()
		return err
	})
}

// Torture runs batch n of GCC's execute tests. Numbers past the last batch go
// round again with other clangs and levels. A test counts against us only if
// plain clang passes it.
func (c Comparison) Torture(batches [][]string, n int) (campaign.Result, error) {
	result := campaign.Result{Counts: map[string]int{}}
	clang, level := c.setting(n%len(batches) + n/len(batches)*(len(c.Clangs)+1))
	for _, path := range batches[n%len(batches)] {
		text, err := os.ReadFile(path)
		if err != nil {
			return result, err
		}
		ours := torture(c.Toolchain(clang), level+" "+force, path, string(text))
		switch {
		case ours == nil:
			result.Counts["tests that pass"]++
		case torture(harness.Stock(clang), level, path, string(text)) != nil:
			result.Counts["tests left out, as plain clang fails them too"]++
		default:
			result.Findings = append(result.Findings, campaign.Finding{
				Name:    strings.TrimSuffix(filepath.Base(path), ".c"),
				Summary: fmt.Sprintf("%s %s %s: %v", clang, level, force, ours),
				Files:   map[string]string{filepath.Base(path): string(text)},
			})
		}
	}
	return result, nil
}
