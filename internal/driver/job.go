package driver

import (
	"os"
	"slices"
	"strings"

	"fullrestrict/internal/debuginfo"
)

// A job is one command that clang's driver would run, as -### prints it. A cc1
// job ends in "-x LANGUAGE INPUT".
type job []string

func (j job) isCC1() bool { return len(j) > 4 && j[1] == "-cc1" && j[len(j)-3] == "-x" }

func (j job) input() string    { return j[len(j)-1] }
func (j job) language() string { return j[len(j)-2] }
func (j job) output() string   { return j.value("-o") }

func (j job) isC() bool   { return j.language() == "c" || j.language() == "cpp-output" }
func (j job) isCXX() bool { return j.language() == "c++" || j.language() == "c++-cpp-output" }

// Options are named by patterns: "-o " has its value in the next word, "-O*" is
// a prefix, and anything else is a whole word.
var (
	actions = []string{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}

	// frontFiles name the side files that the front end writes.
	frontFiles = []string{"-dependency-file ", "-serialize-diagnostic-file "}
	// backFiles name those that the back end writes.
	backFiles = []string{"-split-dwarf-output ", "-stack-usage-file ", "-opt-record-file ", "-opt-record-passes ",
		"-opt-record-format ", "-ftime-trace*", "-stats-file=*", "-fthin-link-bitcode=*"}
	// frontOnly would act a second time in the back half.
	frontOnly = []string{"-MT ", "-MP", "-sys-header-deps", "-module-file-deps", "-H", "-v", "-header-include-file ",
		"-dependency-dot ", "-diagnostic-log-file ", "-mlink-bitcode-file ", "-mlink-builtin-bitcode ", "-verify*"}
	remarkRequests = []string{"-Rpass*", "-Reverything"}

	// exotic jobs go to plain clang: they count or trace the program as it was
	// written, which early inlining would disturb, or do more than compile one
	// file for one processor.
	exotic = []string{"-ftest-coverage", "-fprofile-arcs", "-coverage-notes-file*", "-coverage-data-file*",
		"-fprofile-instrument=clang", "-finstrument-functions", "-fpseudo-probe-for-profiling",
		"-fopenmp-targets=*", "--offload-targets=*", "-fopenmp-is-device", "-fopenmp-is-target-device", "-fsycl-is-*",
		"-fembed-offload-object=*", "-fembed-bitcode=*", "-fmodules", "-fmodules-ts", "-fmodule-file=*", "-fmodule-output*",
		"-fprebuilt-module-path=*", "-load ", "-plugin ", "-add-plugin ", "-fclangir", "-fsyntax-only", "-ast-*",
		"-working-directory*",
		// Clang does not apply these to IR input.
		"-exception-model*", "-mthread-model", "-flegacy-pass-manager", "-fno-experimental-new-pass-manager"}
	exoticTargets = []string{"bpf", "nvptx", "amdgcn", "r600", "spir", "dxil"}
)

// width returns how many words at j[i:] match one of the patterns.
func (j job) width(i int, patterns []string) int {
	if len(j[i]) < 2 || j[i][0] != '-' {
		return 0
	}
	for _, pattern := range patterns {
		if pattern[1] != j[i][1] && pattern[1] != '*' {
			continue
		}
		stem := pattern[:len(pattern)-1]
		switch last := pattern[len(stem)]; {
		case last == ' ' && j[i] == stem && i+1 < len(j):
			return 2
		case last == '*' && strings.HasPrefix(j[i], stem), j[i] == pattern:
			return 1
		}
	}
	return 0
}

// split returns the job without the options that match, and those options.
func (j job) split(patterns []string) (rest, matched job) {
	for i := 0; i < len(j); {
		n := j.width(i, patterns)
		if n > 0 {
			matched = append(matched, j[i:i+n]...)
		} else {
			if n = 1; takesValue(j[i]) && i+1 < len(j) {
				n = 2
			}
			rest = append(rest, j[i:i+n]...)
		}
		i += n
	}
	return rest, matched
}

func (j job) without(patterns ...string) job {
	rest, _ := j.split(patterns)
	return rest
}

// last returns the final word of the last option that matches, or "".
func (j job) last(patterns ...string) string {
	if _, matched := j.split(patterns); len(matched) > 0 {
		return matched[len(matched)-1]
	}
	return ""
}

// values returns the value of each option that matches: the next word, or what
// follows the prefix.
func (j job) values(patterns ...string) (values []string) {
	_, matched := j.split(patterns)
	for i := 0; i < len(matched); i++ {
		if matched.width(i, patterns) == 2 {
			i++
			values = append(values, matched[i])
			continue
		}
		for _, pattern := range patterns {
			if value, ok := strings.CutPrefix(matched[i], pattern[:len(pattern)-1]); ok {
				values = append(values, value)
				break
			}
		}
	}
	return values
}

func (j job) has(patterns ...string) bool { return j.last(patterns...) != "" }
func (j job) value(option string) string  { return j.last(option + " ") }

// with returns a cc1 job with more options, which override the earlier ones.
func (j job) with(options ...string) job {
	return slices.Concat(j[:len(j)-3], options, j[len(j)-3:])
}

// writingTo returns a cc1 job with another output file.
func (j job) writingTo(path string) job { return j.without("-o ").with("-o", path) }

func (j job) generatesCode() bool { return j.isCC1() && j.has(actions...) }

func (j job) isExotic() bool {
	// Clang does not read DataFlowSanitizer's ABI list for IR input.
	dataflow := slices.ContainsFunc(j.values("-fsanitize=*"), func(list string) bool { return strings.Contains(list, "dataflow") })
	return j.has(exotic...) || dataflow || hasAnyPrefix(j.value("-triple"), exoticTargets...)
}

// readsOnce reports whether an option names a file, such as a pipe, that a second run of the job could not read again.
func (j job) readsOnce() bool {
	return slices.ContainsFunc(j[1:len(j)-1].without(slices.Concat(frontFiles, backFiles, []string{"-o "})...), func(word string) bool {
		if word != "" && word[0] == '-' {
			_, word, _ = strings.Cut(word, "=")
		}
		info, err := os.Stat(word)
		return err == nil && (info.Mode()&os.ModeNamedPipe != 0 || hasAnyPrefix(word, "/dev/stdin", "/dev/fd/0"))
	})
}

func (j job) optimises() bool {
	level := j.last("-O*")
	return level != "" && level != "-O0"
}

// traces reports whether the user asked LLVM to print what it does.
func (j job) traces() bool {
	return j.has("-ftime-report*", "-fdebug-pass-*", "-fpass-plugin=*") || slices.ContainsFunc(j.values("-mllvm "), func(option string) bool {
		return hasAnyPrefix(strings.TrimLeft(option, "-"), "print", "debug", "stats", "time-passes", "pass-remarks", "opt-bisect")
	})
}

// debugLevel returns the debug info that the user asked for.
func (j job) debugLevel() debuginfo.Level {
	if j.language() == "ir" {
		return debuginfo.Full // whatever it came with
	}
	switch strings.TrimPrefix(j.last("-debug-info-kind=*"), "-debug-info-kind=") {
	case "":
		if j.has(remarkRequests...) || j.has("-opt-record-*", "-stack-usage-file", "-fprofile-sample-use=*", "-fmemory-profile-use=*") {
			return debuginfo.Locations
		}
		return debuginfo.None
	case "line-directives-only":
		return debuginfo.Directives
	case "line-tables-only":
		return debuginfo.LineTables
	}
	return debuginfo.Full
}

// frontHalf returns the job that writes unoptimised IR with debug types, for a clang of some major version.
func (j job) frontHalf(output string, major int) job {
	front := j.without(slices.Concat(actions, backFiles, []string{"-emit-llvm-uselists", "-ftime-report*"})...)
	if j.debugLevel() != debuginfo.Full {
		front = front.with("-debug-info-kind=standalone")
		if major >= 19 { // methods are half the debug info of a template library, and most of its cost
			front = front.with("-gomit-unreferenced-methods")
		}
	}
	return front.with("-emit-llvm", "-disable-llvm-passes").writingTo(output)
}

// backHalf returns the job that finishes IR, which it expects under the name of
// the source. It verifies that IR, and no warning stops it: without the source,
// it cannot tell which warnings a pragma has turned off.
func (j job) backHalf() job {
	back := j.without(slices.Concat(frontFiles, frontOnly, []string{"-disable-llvm-verifier", "-Werror*", "-fcolor-diagnostics"})...)
	back[len(back)-2] = "ir"
	return back.with("-Wno-unknown-warning-option", "-Wno-override-module", "-fmessage-length=0")
}
