// Package cache remembers small answers that take a clang process to learn.
package cache

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// lifetime bounds how long an answer outlives a change that its key does not
// show, such as a new GCC beside clang.
const lifetime = 24 * time.Hour

// Dir returns the program's cache directory, which may not exist yet.
func Dir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "fullrestrict"), err
}

// Get returns the answer stored under key, or computes and stores it. Failures
// are not stored. Without a writable cache every call computes.
func Get(key []string, compute func() (string, error)) (string, error) {
	dir, err := Dir()
	if err != nil {
		return compute()
	}
	header := fmt.Sprintf("%q\n", key)
	hash := fnv.New64a()
	hash.Write([]byte(header))
	path := filepath.Join(dir, "answers", fmt.Sprintf("%016x", hash.Sum64()))
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()).Abs() < lifetime {
		data, _ := os.ReadFile(path)
		if answer, ok := strings.CutPrefix(string(data), header); ok {
			return answer, nil
		}
	}
	answer, err := compute()
	if err == nil {
		store(path, header+answer)
	}
	return answer, err
}

// store writes the entry whole or not at all, since parallel compiles read it.
func store(path, entry string) {
	if os.MkdirAll(filepath.Dir(path), 0o777) != nil {
		return
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new")
	if err != nil {
		return
	}
	_, err = file.WriteString(entry)
	if file.Close() != nil || err != nil || os.Rename(file.Name(), path) != nil {
		os.Remove(file.Name())
	}
}
