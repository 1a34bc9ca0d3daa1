package litmus

import (
	"hash/crc32"
	"slices"
	"strings"
)

const sanitizeRestrict = "-fsanitize=restrict"

// A Suite is a set of builds: each of its programs, with each of its flag
// sets, on each clang.
type Suite struct {
	Name    string
	Folders []string
	Flags   []string
	Split   bool // build as two files, and so only the programs that split
	Sample  int  // how many of a program's builds a quick run makes
}

var (
	levels  = []string{"-O2", "-O3", "-O1", "-Os", "-O2 -g", "-O2 -fno-strict-aliasing", "-O0"}
	defined = []string{"valid", "tolerated", "parameters"}
)

// Suites is the whole matrix.
var Suites = []Suite{
	{Name: "levels", Folders: defined, Flags: levels, Sample: 3},
	{Name: "proofs", Folders: []string{"proven"}, Flags: []string{"-O2", "-O3"}, Sample: 2},
	{Name: "forced", Folders: defined, Flags: []string{"-O2 -ffull-restrict-force"}, Sample: 1},
	{Name: "parameters", Folders: []string{"parameters"}, Flags: []string{"-O2 -flto", "-O2 -fno-noalias-arguments"}, Sample: 2},
	{Name: "files", Folders: defined, Flags: []string{"-O2", "-O2 -flto", "-O3 -flto=thin"}, Split: true, Sample: 3},
	{
		Name:    "restrict",
		Folders: append([]string{"proven", "invalid"}, defined...),
		Flags:   []string{"-O0 " + sanitizeRestrict, "-O2 " + sanitizeRestrict},
		Sample:  1,
	},
	{Name: "alias-scopes", Folders: append([]string{"proven"}, defined...), Flags: []string{"-O2 -fsanitize=alias-scopes"}, Sample: 1},
}

// Custom returns the suite that builds, with just these flags, every program
// that has an expected behaviour under them.
func Custom(flags string) Suite {
	s := Suite{Name: "custom", Folders: append([]string{"proven"}, defined...), Flags: []string{flags}, Sample: 1}
	if strings.Contains(flags, sanitizeRestrict) {
		s.Folders = append(s.Folders, "invalid")
	}
	return s
}

// Jobs returns the suite's builds of the programs. Unless full is set, each
// program gets only a sample of them. The sample depends on the program's name
// alone, and steps through clangs and flags together, so that the programs
// between them cover the matrix.
func (s Suite) Jobs(programs []Program, clangs []string, full bool) []Job {
	var jobs []Job
	for _, p := range programs {
		if !slices.Contains(s.Folders, p.Folder) || s.Split && !p.Splits {
			continue
		}
		if full {
			for _, clang := range clangs {
				for _, flags := range s.Flags {
					jobs = append(jobs, Job{p, clang, flags, s.Split})
				}
			}
			continue
		}
		hash := int(crc32.ChecksumIEEE([]byte(s.Name+p.Name())) >> 1)
		// Where there is room, the first and commonest flags are never left out.
		always := min(s.Sample-1, 1)
		for i := range min(s.Sample, len(s.Flags)) {
			flags := s.Flags[0]
			if rest := s.Flags[always:]; i >= always {
				flags = rest[(hash/len(clangs)+i)%len(rest)]
			}
			jobs = append(jobs, Job{p, clangs[(hash+i)%len(clangs)], flags, s.Split})
		}
	}
	return jobs
}
