// Package filetest runs tests that are text files: IR in, exact text out.
//
// A file holds the input, the line in [Divider], and the expected output.
// "go test -update" rewrites the part after the divider.
package filetest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Update is set when expected outputs are to be rewritten rather than checked.
var Update = flag.Bool("update", false, "rewrite the expected output of text-file tests")

// Divider separates a file's input from its expected output.
const Divider = "; ----- expected -----\n"

// Files returns the text of each file that matches a pattern, by path. There must be one.
func Files(t testing.TB, pattern string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	files := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = string(data)
	}
	return files
}

// Inputs is like [Files], but leaves the expected outputs off.
func Inputs(t testing.TB, pattern string) map[string]string {
	t.Helper()
	files := Files(t, pattern)
	for path, text := range files {
		files[path], _, _ = strings.Cut(text, Divider)
	}
	return files
}

// Run makes a subtest of each file that matches a pattern, and compares what run makes of its input.
func Run(t *testing.T, pattern string, run func(t *testing.T, path, input string) string) {
	t.Helper()
	for path, text := range Files(t, pattern) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			input, want, _ := strings.Cut(text, Divider)
			got := run(t, path, input)
			if got == want {
				return
			}
			if !*Update {
				t.Fatalf("%s (-want +got; -update accepts the change):\n%s", path, cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")))
			}
			if err := os.WriteFile(path, []byte(input+Divider+got), 0o666); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// Setting returns the rest of the input's line "; name: ...", or "".
func Setting(input, name string) string {
	_, rest, _ := strings.Cut("\n"+input, "\n; "+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// WithoutComments drops the lines that are only a comment, and the empty lines that this leaves in a row.
func WithoutComments(text string) string {
	var out strings.Builder
	empty := true
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), ";") || line == "\n" && empty {
			continue
		}
		out.WriteString(line)
		empty = line == "\n"
	}
	return out.String()
}
