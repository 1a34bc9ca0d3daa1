package driver

type commandLine struct{ args job }

func readCommandLine(args []string) commandLine { return commandLine{args} }

func (l commandLine) stopsEarly() bool {
	return l.args.has("-E", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help", "-help", "-print-*", "--print-*", "-dumpversion", "-dumpmachine")
}

func (l commandLine) links() bool {
	return !l.stopsEarly() && !l.args.has("-c", "-S", "-r", "--precompile") && len(l.args.without("-*")) > 0
}

func (v *invocation) nothingToGain(line commandLine) bool {
	return line.stopsEarly() || !v.flags.everyFile() && (v.flags.Off || !line.args.optimises())
}

// A prospect is a job that needs our step.
type prospect struct {
	needsTypes bool
	race       bool
}

func (v *invocation) prospects(jobs []job) map[int]prospect {
	found := map[int]prospect{}
	for i, j := range jobs {
		if j.generatesCode() && (j.isC() || j.isCXX() || j.language() == "ir" && v.flags.SanitizeScopes) &&
			(v.flags.everyFile() || j.optimises() && !j.isExotic()) {
			found[i] = prospect{needsTypes: true}
		}
	}
	return found
}
