package driver

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"fullrestrict/internal/scan"
)

// probePrefix and an index name both a probe's variable and, in diagnostics, its file.
const probePrefix = "__fullrestrict_extern_"

// hidesTypes reports whether IR has an external variable, or a class without a
// description, in which the scan suspects a restrict.
func hidesTypes(ir []byte, verdict scan.Verdict) bool {
	for line := range bytes.Lines(ir) {
		if line[0] == '@' {
			symbol, rest, _ := strings.Cut(string(line[1:min(len(line), 4096)]), " = ")
			if hasAnyPrefix(rest, "extern", "available_externally") && !hasAnyPrefix(symbol, "_ZT", "_ZSt", "_ZNSt", "__dso_handle") &&
				symbol != "stdin" && symbol != "stdout" && symbol != "stderr" &&
				verdict.Extern(demangle.Filter(symbol)) {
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
// every class described, followed by a pointer to each of the externs. Those
// that clang cannot name at the end of the file are left out of a second try.
func (u *Unit) types(externs []string) ([]byte, error) {
	source, err := u.text()
	if err != nil {
		return nil, err
	}
	probes := make([]string, len(externs))
	for i, symbol := range externs {
		probes[i] = probe(i, symbol, u.job.isCXX())
	}
	j := u.job.without(slices.Concat(frontFiles, frontOnly, []string{"-debug-info-kind=*", "-Wfatal-errors"})...).
		frontHalf("-", u.clang.Major).with("-w", "-ferror-limit", "0", "-fno-access-control", "-fno-spell-checking")
	for {
		result := u.run(j, slices.Concat(source, []byte("\n\n"+strings.Join(probes, ""))))
		if result.Exit == 0 {
			return result.Stdout, nil
		}
		dropped := false
		for i := range probes {
			if probes[i] != "" && bytes.Contains(result.Stderr, fmt.Appendf(nil, "%s%d.probe", probePrefix, i)) {
				probes[i], dropped = "", true
			}
		}
		if !dropped {
			return nil, result.Err()
		}
	}
}

// probe returns the definition of a pointer to the symbol's type, or "".
func probe(index int, symbol string, cxx bool) string {
	name := symbol
	if cxx && strings.HasPrefix(symbol, "_Z") {
		name, _ = demangle.ToString(symbol)
		if strings.Contains(name, " for ") { // a vtable, a guard variable or the like
			return ""
		}
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(":<>, *&-", r) })
	if len(words) == 0 || strings.Count(name, "<") != strings.Count(name, ">") || slices.ContainsFunc(words, notAWord) {
		return ""
	}
	var text strings.Builder
	variable := fmt.Sprint(probePrefix, index)
	fmt.Fprintf(&text, "# 1 \"%s.probe\"\n", variable)
	for _, word := range words {
		if word[0] > '9' {
			fmt.Fprintf(&text, "#undef %s\n", word)
		}
	}
	if cxx {
		// A reference is stored as a pointer, and must fail here.
		fmt.Fprintf(&text, "__decltype(::%s) *%s;\n", name, variable)
	} else {
		fmt.Fprintf(&text, "__typeof__(&%s) %s;\n", name, variable)
	}
	return text.String()
}

func notAWord(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool {
		return !(r == '_' || r == '$' || r >= 0x80 || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z')
	})
}
