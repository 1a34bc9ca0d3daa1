package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"fullrestrict/internal/harness"
)

// Cached returns a folder of the user's cache, which fill creates on first
// use. Fill gets an empty folder to work in, and returns the part to keep.
func Cached(name string, fill func(scratch string) (string, error)) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "fullrestrict-corpus")
	dir := filepath.Join(cache, name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(cache, "partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	result, err := fill(scratch)
	if err != nil {
		return "", fmt.Errorf("preparing %s: %w", name, err)
	}
	return dir, os.Rename(result, dir)
}

// debianSource unpacks a source package from the machine's own Debian mirrors.
// It gives apt private lists, so it needs no root and changes no setting.
func debianSource(pkg, scratch string) (string, error) {
	binaries, err := os.ReadFile("/etc/apt/sources.list.d/debian.sources")
	if err != nil {
		return "", err
	}
	sources := strings.ReplaceAll(string(binaries), "Types: deb\n", "Types: deb-src\n")
	if err := harness.WriteFiles(filepath.Join(scratch, "parts"), map[string]string{"corpus.sources": sources}); err != nil {
		return "", err
	}
	const script = `mkdir -p lists/partial
		apt() {
			apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/parts" \
				-o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)" "$@"
		}
		apt update
		apt source --download-only "$PACKAGE"
		dpkg-source -x ./*.dsc tree`
	_, err = shell(scratch, []string{"PACKAGE=" + pkg}, script)
	return filepath.Join(scratch, "tree"), err
}

func shell(dir string, env []string, script string) (harness.Outcome, error) {
	return harness.Command{Dir: dir, Env: env, Args: []string{"sh", "-ec", script}}.Succeed()
}
