package driver

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"fullrestrict/internal/scan"
	"fullrestrict/ir"
)

// hidesTypes reports whether a module has an external variable, or a class without a
// description, in which the scan suspects a restrict.
func hidesTypes(module []byte, verdict scan.Verdict) bool {
	for line := range bytes.Lines(module) {
		if line[0] == '@' {
			symbol, rest, _ := strings.Cut(string(line[1:min(len(line), 4096)]), " = ")
			if hasAnyPrefix(rest, "extern", "available_externally") && !hasAnyPrefix(symbol, "_ZT", "_ZSt", "_ZNSt", "__dso_handle") &&
				symbol != "stdin" && symbol != "stdout" && symbol != "stderr" &&
				verdict.Extern(demangle.Filter(ir.Unquote(symbol))) {
				return true
			}
		} else if line[0] == '!' && bytes.Contains(line, []byte("DIFlagFwdDecl")) && bytes.Contains(line, []byte(", size: ")) {
			// With a size, it was defined in the source and then left out.
			_, name, _ := strings.Cut(string(line), `name: "`)
			if name, _, _ = strings.Cut(name, `"`); verdict.Record(name) {
				return true
			}
		}
	}
	return false
}

// types implements compile.Options.Types. It compiles the source again with
// every class described, followed by a probe for each of the externs, until
// clang accepts all the probes that are left.
func (u *Unit) types(externs []string) ([]byte, error) {
	source, err := u.text()
	if err != nil {
		return nil, err
	}
	probes := make([]*probe, len(externs))
	for i, symbol := range externs {
		probes[i] = newProbe(i, symbol, u.job.isCXX())
	}
	j := u.job.without(slices.Concat(frontFiles, frontOnly, []string{"-debug-info-kind=*", "-Wfatal-errors", "-fcolor-diagnostics"})...).
		frontHalf("-", u.clang.Major).with("-w", "-ferror-limit", "0", "-fmessage-length=0", "-fno-access-control", "-fno-spell-checking")
	for {
		text := slices.Concat(source, []byte("\n\n"))
		for _, p := range probes {
			text = append(text, p.text()...)
		}
		result := u.run(j, text)
		if result.Exit == 0 {
			return withoutStrays(result.Stdout, probes)
		}
		again := false
		for _, p := range probes {
			again = p.learn(string(result.Stderr)) || again
		}
		if !again {
			return nil, result.Err()
		}
	}
}
