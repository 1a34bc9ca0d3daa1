package clang

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for _, test := range []struct {
		name, setting string
		programs      map[string]string // name to first line of --version
		want          string            // the name found, or part of the error
	}{
		{"plain name first", "", map[string]string{"clang": "clang version 16.0.1", "clang-19": "clang version 19.1.0"}, "clang"},
		{"newest number", "", map[string]string{"clang-9": "clang version 9.0.0", "clang-19": "clang version 19.1.0", "clang-100": "clang version 100.0.0", "clang-tidy": ""}, "clang-100"},
		{"old plain name", "", map[string]string{"clang": "clang version 11.0.0", "clang-14": "Ubuntu clang version 14.0.0-1"}, "clang-14"},
		{"setting", "mine", map[string]string{"clang": "clang version 19.1.0", "mine": "Apple clang version 15.0.0"}, "mine"},
		{"none", "", nil, "no clang on PATH: install clang 14 to 22"},
		{"too old", "", map[string]string{"clang-11": "clang version 11.0.0"}, "is clang 11, which is too old: install"},
		{"not clang", "cc", map[string]string{"cc": "cc (GCC) 12.2.0"}, "is not clang"},
		{"setting not found", "clang-99", map[string]string{"clang": "clang version 19.1.0"}, "clang-99: not found: install"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			for name, version := range test.programs {
				if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho '"+version+"'\n"), 0o777); err != nil {
					t.Fatal(err)
				}
			}
			t.Setenv("PATH", dir)
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			t.Setenv("FULLRESTRICT_CLANG", test.setting)
			for range 2 { // the second time from the cache
				c, err := Find()
				if err == nil && filepath.Base(c.Path) != test.want || err != nil && (!strings.Contains(test.want, " ") || !strings.Contains(err.Error(), test.want)) {
					t.Errorf("got %+v, %v; want %q", c, err, test.want)
				}
			}
		})
	}
}
