package driver

import (
	"os"
	"slices"
)

// A standby is a clang that has loaded, and reads the arguments of a cc1 job from a pipe.
type standby struct {
	*child
	executable string
	arguments  *os.File
}

// standBy starts some clangs for the jobs to come.
func (w *workspace) standBy(executable string, n int) {
	for range n {
		read, write, err := os.Pipe()
		if err != nil {
			break
		}
		c := w.start(process{argv: []string{executable, "-cc1", "@/dev/stdin"}, stdin: read})
		w.standbys = append(w.standbys, standby{c, executable, write})
		read.Close()
	}
}

// handOver gives a job to a standby, or returns nil if none can take it.
func (w *workspace) handOver(p process) *child {
	// Clang drops an empty word of a response file.
	if len(w.standbys) == 0 || !job(p.argv).isCC1() || p.argv[0] != w.standbys[0].executable || p.stdin != nil || p.direct || slices.Contains(p.argv, "") {
		return nil
	}
	s := w.standbys[0]
	w.standbys = w.standbys[1:]
	s.arguments.WriteString(joinWords(p.argv[2:])) // if it has died, its result says so
	s.arguments.Close()
	return s.child
}

// dismiss ends the standbys that got no job.
func (w *workspace) dismiss() {
	for _, s := range w.standbys {
		if s.process != nil {
			s.process.Kill()
		}
		s.arguments.Close()
		s.collect()
	}
	w.standbys = nil
}
