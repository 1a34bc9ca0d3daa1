package driver

import (
	"path/filepath"
	"strings"
)

// A commandLine is a quick reading of the driver's arguments, which serves only
// to recognise commands with nothing to gain. It may fail to understand one,
// but must then say so.
type commandLine struct {
	// options are all but the inputs. Those wrapped in -Xclang or -Wp are unwrapped.
	options job
	sources []input // C, C++ and IR
	inputs  int
	// stopsEarly is set if the command generates no code.
	stopsEarly bool
	// unfamiliar is set if an option may change which files are read, or how.
	unfamiliar bool
}

type input struct{ path, language string }

var (
	earlyStops = []string{"-E", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help", "-help", "-print-*", "--print-*",
		"-dumpversion", "-dumpmachine", "--analyze", "-emit-ast", "--precompile"}

	// toolchainOptions choose the directories that clang searches by itself.
	toolchainOptions = []string{"-target ", "--target=*", "-arch ", "-m32", "-m64", "-mx32", "-mabi=*", "-mfloat-abi=*",
		"--sysroot ", "--sysroot=*", "-isysroot ", "-isysroot*", "-stdlib=*", "-nostdinc*", "-nostdlibinc", "-nobuiltininc",
		"--gcc-toolchain=*", "--gcc-install-dir=*", "-B ", "-B*", "-resource-dir ", "-resource-dir=*", "-ffreestanding",
		"--no-default-config", "-no-canonical-prefixes"}

	// familiar options are read by scanJob, or have no bearing on what it reads.
	familiar = []string{"-D*", "-U*", "-I*", "-include*", "-imacros*", "-isystem*", "-iquote*", "-idirafter*", "-cxx-isystem",
		"-W*", "-f*", "-m*", "-g*", "-O*", "-M*", "-R*", "-l*", "-L*", "-o*", "-T*", "-x*", "-std=*", "--std=*", "-pedantic*",
		"-c", "-S", "-w", "-v", "-H", "-s", "-r", "-u", "-z", "-e", "-p", "-pg", "-ansi", "-pipe", "-pthread", "-Qunused-arguments",
		"-emit-llvm", "-Xlinker", "-Xassembler", "--param*", "--coverage", "--serialize-diagnostics", "-save-temps*",
		"-shared*", "-static*", "-pie", "-no-pie", "-rdynamic", "-nostdlib", "-nostdlib++", "-nodefaultlibs", "-nostartfiles",
		"-rtlib=*", "--rtlib=*", "--unwindlib=*", "--ld-path=*", "-rpath", "-dynamiclib", "-bundle", "-install_name"}

	languages = map[string]string{
		".c": "c", ".i": "cpp-output", ".ii": "c++-cpp-output", ".ll": "ir", ".bc": "ir",
		".C": "c++", ".cc": "c++", ".CC": "c++", ".cp": "c++", ".cpp": "c++", ".CPP": "c++",
		".c++": "c++", ".C++": "c++", ".cxx": "c++", ".CXX": "c++",
	}
)

// readCommandLine reads args. In cxx mode, clang takes C files for C++.
func readCommandLine(args []string, cxx bool) commandLine {
	var line commandLine
	forced := "none"
	for i := 0; i < len(args); i++ {
		arg, value := args[i], ""
		if takesValue(arg) && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch {
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			line.addInput(arg, forced, cxx)
		case strings.HasPrefix(arg, "-x"):
			forced = arg[2:] + value
		case arg == "-Xclang" || arg == "-Xpreprocessor":
			line.options = append(line.options, value)
		case strings.HasPrefix(arg, "-Wp,"):
			line.options = append(line.options, strings.Split(arg, ",")[1:]...)
		case takesValue(arg):
			line.options = append(line.options, arg, value)
		default:
			line.options = append(line.options, arg)
		}
	}
	line.stopsEarly = job(args).has(earlyStops...)
	rest := line.options.without(toolchainOptions...)
	for i := 0; i < len(rest); i++ {
		if strings.HasPrefix(rest[i], "-") && rest.width(i, familiar) == 0 {
			line.unfamiliar = true
		}
		if takesValue(rest[i]) {
			i++
		}
	}
	return line
}

func (line *commandLine) addInput(path, language string, cxx bool) {
	line.inputs++
	if language == "none" {
		if language = languages[filepath.Ext(path)]; cxx && language == "c" {
			language = "c++"
		}
	}
	switch language {
	case "c", "c++", "cpp-output", "c++-cpp-output", "ir":
		line.sources = append(line.sources, input{path, language})
	}
	line.unfamiliar = line.unfamiliar || strings.HasPrefix(path, "@")
}

// links reports whether the command makes a program or a shared library.
func (line commandLine) links() bool {
	return !line.stopsEarly && line.inputs > 0 && !line.options.has("-c", "-S", "-r")
}
