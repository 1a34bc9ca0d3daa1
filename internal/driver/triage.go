package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fullrestrict/internal/cache"
	"fullrestrict/internal/scan"
)

// nothingToGain decides, without starting clang, that clang alone will do. When
// it cannot tell, prospects decides from clang's own reading of the command.
func (v *invocation) nothingToGain() bool {
	line := v.line
	switch {
	case v.flags.Warning.On && len(line.sources) > 0 && (!line.stopsEarly || line.options.has("-fsyntax-only")):
		return false
	case line.stopsEarly:
		return true
	case len(line.sources) == 0 && !line.unfamiliar:
		return true
	case v.flags.everyFile():
		return false
	case v.flags.Off:
		return true
	case line.unfamiliar || os.Getenv("CCC_OVERRIDE_OPTIONS") != "":
		return false
	case !line.options.optimises():
		return true
	}
	for _, source := range line.sources {
		if source.language == "ir" {
			continue
		}
		defaults, err := v.defaults(source)
		if err != nil {
			return false
		}
		j := slices.Concat(line.options, defaults, job{"-x", source.language, source.path})
		verdict := v.flags.scanJob(j, v.startAhead)
		if v.scans[source] = verdict; verdict.Matters {
			return false
		}
	}
	return true
}

// defaults returns the preprocessor options that clang adds of its own accord,
// such as its system directories. They are learnt once for each toolchain.
func (v *invocation) defaults(source input) (job, error) {
	language := "c"
	if strings.HasPrefix(source.language, "c++") {
		language = "c++"
	}
	_, toolchain := v.line.options.split(toolchainOptions)
	args := slices.Concat(toolchain, job{"-fsyntax-only", "-x", language, os.DevNull})
	key := slices.Concat([]string{"defaults", v.clang.Identity}, v.command, args)
	for _, name := range []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT"} {
		key = append(key, os.Getenv(name))
	}
	if toolchain.has("--sysroot*", "--gcc-*", "-B*", "-isysroot*") { // which may be relative
		cwd, _ := os.Getwd()
		key = append(key, cwd)
	}
	answer, err := v.learn(key, args, func(p *plan) string {
		_, options := p.jobs[0].split(slices.Concat(searchOptions, unscannable, []string{"-D ", "-D*", "-include "}))
		return joinWords(options)
	})
	return splitWords(answer), err
}

// learn returns a cached fact about clang's plan for arguments that make one job.
func (v *invocation) learn(key, args []string, fact func(*plan) string) (string, error) {
	return cache.Get(key, func() (string, error) {
		work, err := newWorkspace("")
		if err != nil {
			return "", err
		}
		defer work.close()
		p, err := work.plan(v.command, args)
		if err != nil || len(p.jobs) != 1 {
			return "", fmt.Errorf("clang has no single job for an empty file: %w", err)
		}
		return fact(p), nil
	})
}

// searchOptions add include directories, and are listed in the order of search.
// Those of one pattern's pair keep their order on the command line.
var searchOptions = []string{
	"-iquote ", "-iquote*",
	"-I ", "-I*",
	"-isystem ", "-isystem*",
	"-c-isystem ", "-cxx-isystem ",
	"-internal-isystem ", "-internal-externc-isystem ",
	"-idirafter ", "-idirafter*",
}

// unscannable options find headers in ways that the scan does not follow.
var unscannable = []string{"-F*", "-iframework*", "-ivfsoverlay*", "-vfsoverlay*", "-iprefix*", "-iwithprefix*", "-iwithsysroot*",
	"-I-", "-remap-file", "-working-directory*", "-fms-compatibility", "-chain-include", "-isystem-after*"}

// scanJob scans the input of a cc1 job, or of options that are spelt like one's.
// It calls slow, if that is not nil, on finding that there is much to read.
func (f Flags) scanJob(j job, slow func()) scan.Verdict {
	if j.has(unscannable...) || j.input() == "-" {
		return scan.Unsure
	}
	request := scan.Request{Source: j.input(), CXX: j.isCXX(), Slow: slow, Defines: j.values("-D ", "-D*"),
		Includes: j.without("-include-pch ").values("-include ", "-imacros ", "-include*", "-imacros*")}
	request.Isolated = !f.NoNoaliasArguments && !j.has("-flto*", "-emit-llvm*")
	for _, pch := range j.values("-include-pch ") {
		// Only by its name can a precompiled header be traced to its source.
		header := strings.TrimSuffix(strings.TrimSuffix(pch, ".pch"), ".gch")
		if header == pch {
			return scan.Unsure
		}
		request.Includes = append(request.Includes, header)
	}
	for pair := range slices.Chunk(searchOptions, 2) {
		if pair[0] == "-c-isystem " {
			if pair = pair[:1]; j.isCXX() {
				pair = []string{"-cxx-isystem "}
			}
		}
		for _, path := range j.values(pair...) {
			if hasAnyPrefix(path, "=", "$SYSROOT") || strings.HasSuffix(path, ".hmap") {
				return scan.Unsure
			}
			request.Search = append(request.Search, scan.Directory{
				Path: path, QuoteOnly: pair[0] == "-iquote ", Standard: pair[0] == "-internal-isystem "})
		}
	}
	// Clang ignores a -I that repeats one of its own directories.
	standard := j.values("-internal-isystem ", "-internal-externc-isystem ")
	for i, path := range standard {
		standard[i] = filepath.Clean(path)
	}
	request.Search = slices.DeleteFunc(request.Search, func(d scan.Directory) bool {
		return !d.Standard && !d.QuoteOnly && slices.Contains(standard, filepath.Clean(d.Path))
	})
	return scan.File(request)
}

// prospects returns the jobs that need our step, by index, with their scans.
func (v *invocation) prospects(jobs []job) map[int]scan.Verdict {
	found := map[int]scan.Verdict{}
	for i, j := range jobs {
		if !j.generatesCode() {
			continue
		}
		if j.language() == "ir" && v.flags.SanitizeScopes && !madeBy(jobs[:i], j.input()) {
			found[i] = scan.Verdict{}
		}
		if !j.isC() && !j.isCXX() || !v.flags.everyFile() && (v.flags.Off || !j.optimises() || j.isExotic() || j.readsOnce()) {
			continue
		}
		verdict, known := v.scans[input{j.input(), j.language()}]
		if madeBy(jobs[:i], j.input()) {
			verdict = scan.Unsure
		} else if !known {
			verdict = v.flags.scanJob(j, nil)
		}
		if verdict.Matters || v.flags.everyFile() {
			found[i] = verdict
		}
	}
	return found
}

func madeBy(jobs []job, path string) bool {
	return slices.ContainsFunc(jobs, func(j job) bool { return j.output() == path })
}
