package campaign

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestResumeRetriesOnlyFindings(t *testing.T) {
	var ran []int
	var log strings.Builder
	broken := true
	c := Campaign{Dir: t.TempDir(), End: 3, Log: &log, Batch: func(n int) (Result, error) {
		ran = append(ran, n)
		r := Result{Counts: map[string]int{"programs": 10}}
		if n == 1 && broken {
			r.Findings = []Finding{{Name: "bug", Summary: "wrong", Files: map[string]string{"a.c": "text"}}}
		}
		return r, nil
	}}
	if err := c.Run(); err == nil || !strings.Contains(log.String(), " 20  programs") {
		t.Errorf("a batch with a finding must fail and not count; got %v and\n%s", err, &log)
	}
	if text, err := os.ReadFile(filepath.Join(c.Dir, "bug", "a.c")); string(text) != "text" {
		t.Errorf("the finding's file is %q, %v", text, err)
	}

	broken, c.End = false, 4
	if err := c.Run(); err != nil || !strings.Contains(log.String(), " 40  programs") {
		t.Errorf("got %v and\n%s", err, &log)
	}
	if want := []int{0, 1, 2, 1, 3}; !slices.Equal(ran, want) {
		t.Errorf("ran batches %v, want %v", ran, want)
	}
}
