package explain

// This file finds what debug info does not say: where a variable or a function of
// another file is declared. It reads the text alone, and so misses what a macro declares.

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/naming"
)

// includeFolders returns the folders that a command's flags add to the search for headers.
func includeFolders(args []string) (folders []string) {
	for i, arg := range args {
		for _, flag := range []string{"-I", "-iquote"} {
			if folder, found := strings.CutPrefix(arg, flag); found && folder != "" {
				folders = append(folders, folder)
			} else if found && i+1 < len(args) {
				folders = append(folders, args[i+1])
			}
		}
	}
	return folders
}

// headers returns the source file and the user's headers that it names, directly or not.
func (f *file) headers() []string {
	if f.included != nil {
		return f.included
	}
	include := regexp.MustCompile(`^\s*#\s*include\s*["<]([^">]+)`)
	home, folders := naming.Path(f.cwd, f.command.Directory, ""), includeFolders(f.command.Args)
	f.included = []string{naming.Path(home, f.unit.Source(), f.cwd)}
	for i := 0; i < len(f.included); i++ {
		beside := naming.Path(f.cwd, filepath.Dir(f.included[i]), "")
		for _, line := range f.sources.Lines(f.included[i]) {
			if !strings.Contains(line, "include") || !include.MatchString(line) {
				continue
			}
			for _, folder := range slices.Concat([]string{beside}, folders) {
				header := naming.Path(naming.Path(home, folder, ""), include.FindStringSubmatch(line)[1], f.cwd)
				if f.isUsers(diagnostic.Place{File: header, Line: 1}) && len(f.sources.Lines(header)) > 0 {
					f.included = union(f.included, header)
					break
				}
			}
		}
	}
	return f.included
}

func unqualified(name string) string { return name[strings.LastIndex(name, ":")+1:] }

// findExtern returns the place of a name in a statement that starts with extern, or the zero Place.
func (f *file) findExtern(name string) diagnostic.Place {
	extern := regexp.MustCompile(`(^|;)\s*extern\s+[^\s"]`)
	declarator := regexp.MustCompile(`\b` + regexp.QuoteMeta(unqualified(name)) + `\s*([,;\[]|\)\s*\[|__attribute__|$)`)
	for _, path := range f.headers() {
		declaring := false
		for n, line := range f.sources.Lines(path) {
			line, _, _ = strings.Cut(line, "//")
			if !declaring && !(strings.Contains(line, "extern") && extern.MatchString(line)) {
				continue
			}
			if at := declarator.FindStringIndex(line); at != nil {
				return diagnostic.Place{File: path, Line: n + 1, Column: at[0] + 1}
			}
			declaring = !strings.ContainsAny(line, ";{")
		}
	}
	return diagnostic.Place{}
}

// hasPrototype reports whether the user's own files declare a function.
func (f *file) hasPrototype(name string) bool {
	name = unqualified(name)
	found, known := f.prototypes[name]
	if known {
		return found
	}
	prototype := regexp.MustCompile(`^\s*(?:__attribute__\(\(.*\)\)\s*)?(\w+)[\w:<>\s]*[\s*&]+` + regexp.QuoteMeta(name) + `\s*\(`)
	declares := func(line string) bool {
		if !strings.Contains(line, name) {
			return false
		}
		match := prototype.FindStringSubmatch(line)
		return match != nil && !slices.Contains([]string{"return", "else", "do"}, match[1])
	}
	f.prototypes[name] = slices.ContainsFunc(f.headers(), func(path string) bool { return slices.ContainsFunc(f.sources.Lines(path), declares) })
	return f.prototypes[name]
}
