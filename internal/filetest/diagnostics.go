package filetest

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Diagnostics compares a compiler's output with the comments in its source file.
//
// "// want PATTERN" asks for a diagnostic on that line. The pattern sees its
// rule, a colon, and its message, notes and help on one line. "// blame: PATTERN"
// asks for a note there. A diagnostic on any other line fails the test.
func Diagnostics(t *testing.T, path string, output []byte) {
	t.Helper()
	found := map[string]map[int]string{"want": {}, "blame:": {}}
	heading := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(path) + `:(\d+):\d+: (\w+): (.*?(?:\[([-\w,]+)\])?)$`)
	last := 0
	for _, m := range heading.FindAllStringSubmatch(string(output), -1) {
		line, _ := strconv.Atoi(m[1])
		if m[2] == "note" || m[2] == "help" {
			found["want"][last] += " " + m[2] + ": " + m[3]
			found["blame:"][line] += m[3]
		} else {
			last, found["want"][line] = line, found["want"][line]+m[4]+": "+m[3]
		}
	}
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	mark := regexp.MustCompile(`// (want|blame:) (.*)`)
	for i, text := range strings.Split(string(source), "\n") {
		m := mark.FindStringSubmatch(text)
		if have := found["want"][i+1]; have != "" && (m == nil || m[1] != "want") {
			t.Errorf("%s:%d: unexpected %s", path, i+1, have)
		}
		// After the rule, a pattern may start anywhere in the text.
		if m != nil && !regexp.MustCompile(strings.Replace(m[2], ": ", ": .*", 1)).MatchString(found[m[1]][i+1]) {
			t.Errorf("%s:%d: want %s, have %q", path, i+1, m[2], found[m[1]][i+1])
		}
	}
}
