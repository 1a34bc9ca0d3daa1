package naming

import (
	"path/filepath"

	"fullrestrict/internal/diagnostic"
	"fullrestrict/ir"
)

// Place returns where a debug node stands. The path is relative to cwd if it lies below it.
func Place(n *ir.Node, cwd string) diagnostic.Place {
	loc := n.Location()
	if loc.Line == 0 && n.Kind() == "DILocalVariable" { // "this" has no line
		loc = n.Ref("scope").Location()
	}
	if loc.Line == 0 {
		return diagnostic.Place{}
	}
	return diagnostic.Place{File: Path(loc.Directory, loc.File, cwd), Line: loc.Line, Column: loc.Column}
}

// Path returns the path of a file that is named relative to dir: relative to cwd if it lies below it, and else absolute.
func Path(dir, file, cwd string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	if relative, err := filepath.Rel(cwd, file); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return filepath.Clean(file)
}
