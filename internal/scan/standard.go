package scan

// This file says which headers are left unread.

import (
	"slices"
	"strings"
)

// isStandard reports whether a header in one of clang's own search directories
// belongs to the compiler or a standard library, and has no restrict to gain from.
func (s *scanner) isStandard(dir, name string) bool {
	if strings.Contains(dir, "/c++/") {
		return !s.valarray || !strings.Contains(name, "valarray") && name != "bits/stdc++.h" && name != "bits/extc++.h"
	}
	return strings.Contains(dir, "/clang/") && strings.HasSuffix(dir, "/include") || isLibc(name)
}

// libc names the headers of ISO C and POSIX, and common extensions.
const libc = " aio alloca assert byteswap complex cpio ctype dirent dlfcn elf endian err errno error execinfo fcntl " +
	"features fenv float fmtmsg fnmatch ftw getopt glob grp iconv ifaddrs inttypes iso646 langinfo libgen libintl " +
	"limits link locale malloc math memory monetary mqueue netdb nl_types paths poll pthread pwd regex sched search " +
	"semaphore setjmp signal spawn stdalign stdarg stdatomic stdbit stdbool stddef stdint stdio stdlib stdnoreturn " +
	"string strings sysexits syslog tar termios tgmath threads time uchar ucontext ulimit unistd utime utmpx " +
	"wchar wctype wordexp "

func isLibc(name string) bool {
	if dir, _, ok := strings.Cut(name, "/"); ok {
		return dir == "sys" || dir == "arpa" || dir == "net" || dir == "netinet" || dir == "linux" || dir == "asm"
	}
	stem, ok := strings.CutSuffix(name, ".h")
	return ok && strings.Contains(libc, " "+stem+" ")
}

// inStandardLibrary reports whether a path, as a line marker gives it, is that of a header that is left unread.
func (s *scanner) inStandardLibrary(path string) bool {
	return slices.ContainsFunc(s.Search, func(dir Directory) bool {
		name, below := strings.CutPrefix(path, dir.Path+"/")
		return below && dir.Standard && strings.Contains(dir.Path, "/c++/") && s.isStandard(dir.Path, name)
	})
}

// lose notes a computed include that cannot be followed. Nearly all of Boost
// leads to some, but they name the including file itself or generated lists of
// template arguments, so nothing is lost by leaving those unread.
func (s *scanner) lose(from *file) {
	s.confused = s.confused || !strings.Contains("/"+from.path, "/boost/") || from.path == s.Source
}

// usesValarray reports whether the code that was read may make a std::valarray,
// the one class of the standard library with a restrict member. A template
// that only takes a reference to one needs a caller who has one.
func (s *scanner) usesValarray() bool {
	valarray, known := s.index["valarray"]
	if !known {
		return false
	}
	uses := func(ts tokens) bool {
		for i, t := range ts {
			if t == valarray && !deducedReference(ts, i) {
				return true
			}
		}
		return false
	}
	for _, definitions := range s.macros {
		if slices.ContainsFunc(definitions, func(m macro) bool { return uses(m.body) }) {
			return true
		}
	}
	return slices.ContainsFunc(s.files, func(f *file) bool { return uses(f.code) })
}

// deducedReference reports whether the name at i begins a parameter like "name<T> &", where T is its template's parameter.
func deducedReference(ts tokens, i int) bool {
	open, argument := opener(ts, i), ts.at(i+2)
	if open < 0 || ts.at(i+1) != '<' || ts.at(i+3) != '>' || ts.at(i+4) != '&' {
		return false
	}
	declared := false
	for j := open; j >= 0 && ts[j] != ';' && ts[j] != '{' && ts[j] != '}'; j-- {
		declared = declared || argument.isName() && ts[j] == argument && (ts.at(j-1) == kwOther || ts.at(j-1) == kwRecord)
		if ts[j] == kwTemplate && declared {
			return true
		}
	}
	return false
}
