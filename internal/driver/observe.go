package driver

import (
	"os"
	"path/filepath"
	"slices"
)

// ForReports makes the unit's halves serve a report on the source, not a
// build: true paths, columns and every type in the debug info, named blocks,
// no warnings, and no side files.
func (u *Unit) ForReports() {
	dir, _ := filepath.Abs(u.work.cwd)
	u.job = u.job.without(slices.Concat(remarkRequests, frontFiles, frontOnly, backFiles, []string{
		"-debug-info-kind=*", "-fdebug-prefix-map=*", "-fdebug-compilation-dir=*", "-ffile-compilation-dir=*", "-gno-column-info",
		"-discard-value-names", "-fcolor-diagnostics"})...).with("-w", "-disable-O0-optnone", "-fdebug-compilation-dir="+dir)
}

// Observe optimises IR without generating code. Under LTO it also does what would wait for the link.
// It returns the result as text, and as YAML the remarks of LLVM's passes whose names match a pattern.
func (u *Unit) Observe(ir []byte, passes string) (optimised, remarks []byte, err error) {
	path := u.work.file("remarks.yaml")
	defer os.Remove(path)
	now := *u
	now.job = u.job.without("-flto*")
	result := now.Back(ir, "-emit-llvm", "-o", "-", "-opt-record-file", path, "-opt-record-passes", passes)
	if err := result.Err(); err != nil {
		return nil, nil, err
	}
	remarks, err = os.ReadFile(path)
	return result.Stdout, remarks, err
}

// IsSource reports whether clang takes a file for C or C++ by its name.
func IsSource(path string) bool {
	language := languages[filepath.Ext(path)]
	return language != "" && language != "ir"
}
