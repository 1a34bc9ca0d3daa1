// Package campaign runs a long series of numbered batches of tests, and keeps
// a ledger so that it can stop, go on later and say exactly what was run.
package campaign

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fullrestrict/internal/harness"
)

// A Result is what one batch found.
type Result struct {
	Batch    int
	Counts   map[string]int // of programs, runs, ...: they add up over batches
	Findings []Finding
}

// A Finding is a failure with the files that show it.
type Finding struct {
	Name, Summary string
	Files         map[string]string `json:"-"`
}

// A Campaign runs batches First, First+1, ... and stops before End.
type Campaign struct {
	Dir        string // for the ledger, and a folder for each finding
	First, End int
	Limit      time.Duration // start no batch after this long; 0 is no limit
	Batch      func(n int) (Result, error)
	Log        io.Writer
}

// Run runs each batch that the ledger does not show as passed, and prints the
// totals of those that have. It is an error if any batch has findings.
func (c Campaign) Run() error {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return err
	}
	path := filepath.Join(c.Dir, "ledger.jsonl")
	results, err := readLedger(path)
	if err != nil {
		return err
	}
	ledger, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer ledger.Close()

	for n, start := c.First, time.Now(); n < c.End && (c.Limit == 0 || time.Since(start) < c.Limit); n++ {
		if old, ok := results[n]; ok && len(old.Findings) == 0 {
			continue
		}
		result, err := c.Batch(n)
		if err != nil {
			return fmt.Errorf("batch %d: %w", n, err)
		}
		result.Batch = n
		results[n] = result
		for _, f := range result.Findings {
			dir := filepath.Join(c.Dir, f.Name)
			if err := harness.WriteFiles(dir, f.Files); err != nil {
				return err
			}
			fmt.Fprintf(c.Log, "batch %d: %s: %s\n", n, dir, strings.ReplaceAll(f.Summary, "\n", "\n    "))
		}
		if err := json.NewEncoder(ledger).Encode(result); err != nil {
			return err
		}
	}
	return c.report(results)
}

// readLedger returns the latest result of each batch.
func readLedger(path string) (map[int]Result, error) {
	results := map[int]Result{}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return results, nil
	}
	for line := range strings.Lines(string(text)) {
		var r Result
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		results[r.Batch] = r
	}
	return results, err
}

func (c Campaign) report(results map[int]Result) error {
	totals := map[string]int{}
	var failed []int
	for n, r := range results {
		if len(r.Findings) > 0 {
			failed = append(failed, n)
			continue
		}
		for name, count := range r.Counts {
			totals[name] += count
		}
	}
	fmt.Fprintf(c.Log, "%d batches have passed:\n", len(results)-len(failed))
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		fmt.Fprintf(c.Log, "%10d  %s\n", totals[name], name)
	}
	if slices.Sort(failed); len(failed) > 0 {
		return fmt.Errorf("these batches have findings, and are not counted: %v", failed)
	}
	return nil
}
