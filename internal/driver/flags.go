package driver

import (
	"slices"
	"strings"
)

// Flags holds the options that are ours. Clang never sees them.
type Flags struct {
	// Off is -fno-full-restrict.
	Off bool
	// NoNoaliasArguments is -fno-noalias-arguments.
	NoNoaliasArguments bool
	// Force is -ffull-restrict-force, and Fault the value of -ffull-restrict-fault=.
	Force bool
	Fault string
	// Dialect is -ffull-restrict-ir.
	Dialect bool
	// SanitizeRestrict is -fsanitize=restrict.
	SanitizeRestrict bool
	// SanitizeScopes is -fsanitize=alias-scopes.
	SanitizeScopes bool
	// Warning is -Wrestrict.
	Warning Warning
}

func (f Flags) sanitizes() bool { return f.SanitizeRestrict || f.SanitizeScopes }

// everyFile reports whether files need our step at any -O, with restrict or without.
func (f Flags) everyFile() bool { return f.sanitizes() || f.Dialect || f.Force }

// takeFlags separates our options from clang's. The last of a pair wins.
func takeFlags(args []string) (f Flags, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return f, append(rest, args[i:]...)
		case takesValue(arg) && i+1 < len(args):
			rest = append(rest, arg, args[i+1])
			i++
		case arg == "-ffull-restrict", arg == "-fno-full-restrict":
			f.Off = arg == "-fno-full-restrict"
		case arg == "-fnoalias-arguments", arg == "-fno-noalias-arguments":
			f.NoNoaliasArguments = arg == "-fno-noalias-arguments"
		case f.Warning.take(arg):
		case arg == "-ffull-restrict-force":
			f.Force = true
		case arg == "-ffull-restrict-fault=no-repeat-guard", arg == "-ffull-restrict-fault=no-escapes":
			_, f.Fault, _ = strings.Cut(arg, "=")
		case arg == "-ffull-restrict-ir":
			f.Dialect = true
		case strings.HasPrefix(arg, "-fsanitize="), strings.HasPrefix(arg, "-fno-sanitize="):
			rest = append(rest, f.takeSanitizers(arg)...)
		default:
			rest = append(rest, arg)
		}
	}
	return f, rest
}

// takeSanitizers returns what is left of a list of sanitizers without ours.
func (f *Flags) takeSanitizers(arg string) []string {
	option, list, _ := strings.Cut(arg, "=")
	on := option == "-fsanitize"
	others := slices.DeleteFunc(strings.Split(list, ","), func(name string) bool {
		switch {
		case name == "restrict":
			f.SanitizeRestrict = on
		case name == "alias-scopes":
			f.SanitizeScopes = on
		case name == "all" && !on:
			f.SanitizeRestrict, f.SanitizeScopes = false, false
		}
		return name == "restrict" || name == "alias-scopes"
	})
	if len(others) == 0 {
		return nil
	}
	return []string{option + "=" + strings.Join(others, ",")}
}

// takesValue reports whether the word after a driver or cc1 option belongs to
// it. Any option whose value may begin with "-" must be here. For another, being
// missing costs time only: its value looks like an input.
func takesValue(option string) bool {
	switch option {
	case "-o", "-x", "-D", "-U", "-I", "-F", "-L", "-l", "-B", "-T", "-u", "-z", "-e", "-MF", "-MT", "-MQ", "-MJ",
		"-include", "-imacros", "-include-pch", "-isystem", "-iquote", "-idirafter", "-isysroot", "-iframework",
		"-cxx-isystem", "-c-isystem", "-internal-isystem", "-internal-externc-isystem", "-resource-dir",
		"-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-mllvm", "-target", "-arch", "--sysroot", "--param",
		"-framework", "-rpath", "-install_name", "--serialize-diagnostics", "-main-file-name", "-dumpdir",
		"-target-feature", "-Xanalyzer", "-Xopenmp-target", "-Xarch_host", "-Xarch_device", "-Xcuda-ptxas", "-Xoffload-linker":
		return true
	}
	return false
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
