package scan

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Past these limits the scan gives up, and clang's front end decides.
const (
	maxFiles = 20_000
	maxBytes = 64 << 20
)

// slowBytes is how much takes the scan some milliseconds.
const slowBytes = 512 << 10

// A scanner gathers the tokens and macros of everything a compile may read.
type scanner struct {
	Request
	words
	macros   map[token][]macro
	main     *file
	files    []*file
	byPath   map[string]*file // nil for a path with no file
	byPlace  map[place]*file
	searched map[include][]*file
	bytes    int64
	confused bool
	valarray bool // <valarray> is to be read

	// Every file reuses these: in a new process, fresh memory costs more than lexing.
	data       []byte
	code, line tokens
}

// A place is a file and the directory where its own includes are looked up.
type place struct {
	inode uint64
	path  string
}

func newScanner(r Request) *scanner {
	return &scanner{Request: r, words: newWords(), macros: map[token][]macro{}, data: make([]byte, 0, 256<<10),
		byPath: map[string]*file{}, byPlace: map[place]*file{}, searched: map[include][]*file{}}
}

// readAll reads the source and its headers, and reports whether it followed everything.
func (s *scanner) readAll() bool {
	var prelude bytes.Buffer
	for _, define := range s.Defines {
		prelude.WriteString("#define " + strings.Replace(define, "=", " ", 1) + "\n")
	}
	commandLine := s.lex("./", prelude.Bytes())
	s.files = append(s.files, commandLine)
	for _, name := range s.Includes {
		// A missing one may still exist as a precompiled header.
		s.confused = s.confused || len(s.resolve(commandLine, include{name: name})) == 0 && !isLibc(name)
	}
	if s.Text != nil {
		s.main = s.lex(s.Source, bytes.Clone(s.Text))
		s.files = append(s.files, s.main)
	} else if s.main = s.open(s.Source); s.main == nil {
		return false
	}
	// A macro that names a header may gain definitions from any later file.
	for known := 0; known < len(s.files) && !s.confused; {
		known = len(s.files)
		for i := 0; i < len(s.files) && !s.confused; i++ {
			s.follow(s.files[i])
		}
	}
	return !s.confused
}

// follow opens the headers of f. Those named outright need it only once.
func (s *scanner) follow(f *file) {
	pending := f.includes
	f.includes = nil
	for _, in := range pending {
		if in.macro != 0 {
			f.includes = append(f.includes, in)
		}
		for _, header := range s.expand(f, in, 0) {
			for _, child := range s.resolve(f, header) {
				if f.children = append(f.children, child); in.nested {
					child.nested = true
				}
			}
		}
	}
}

// expand returns the headers that an #include can name. A macro with no
// definition names none: the line is in a dead branch, or clang will refuse it.
func (s *scanner) expand(from *file, in include, depth int) (headers []include) {
	if in.macro == 0 {
		return []include{in}
	}
	if depth > 4 || !in.macro.isName() || strings.HasPrefix(s.spellings[in.macro], "__") && s.macros[in.macro] == nil {
		s.lose(from) // __FILE__, perhaps
		return nil
	}
	for _, m := range s.macros[in.macro] {
		switch {
		case m.header.name != "" && !m.functionLike && !(m.header.angled && s.mentionsMacro(m.body)):
			m.header.next = in.next
			headers = append(headers, m.header)
		case len(m.body) == 1 && !m.functionLike:
			headers = append(headers, s.expand(from, include{macro: m.body[0], next: in.next}, depth+1)...)
		default:
			s.lose(from)
		}
	}
	return headers
}

func (s *scanner) mentionsMacro(ts tokens) bool {
	for _, t := range ts {
		if s.macros[t] != nil {
			return true
		}
	}
	return false
}

// resolve returns the files that an include in from may read.
func (s *scanner) resolve(from *file, in include) []*file {
	if filepath.IsAbs(in.name) {
		return present(s.open(in.name))
	}
	if !in.angled && !in.next {
		dir, _ := filepath.Split(from.path)
		if f := s.open(dir + in.name); f != nil {
			return present(f)
		}
	}
	in.nested = false
	found, ok := s.searched[in]
	if !ok {
		found = s.search(in)
		s.searched[in] = found
	}
	return found
}

// search returns the first match on the search path, or for #include_next all.
func (s *scanner) search(in include) (found []*file) {
	for _, dir := range s.Search {
		if dir.QuoteOnly && in.angled {
			continue
		}
		path := dir.Path + "/" + in.name
		if dir.Standard && s.isStandard(dir.Path, in.name) {
			if syscall.Access(path, 0) == nil && !in.next {
				break
			}
		} else if f := s.open(path); f != nil {
			if found = append(found, f); !in.next {
				break
			}
		}
	}
	return found
}

func present(f *file) []*file {
	if f == nil {
		return nil
	}
	return []*file{f}
}

// open returns the file at path, reading it the first time, or nil.
func (s *scanner) open(path string) *file {
	f, ok := s.byPath[path]
	if !ok {
		f = s.read(path)
		s.byPath[path] = f
	}
	return f
}

func (s *scanner) read(path string) *file {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() || path == os.DevNull {
		return nil
	}
	at := place{info.Sys().(*syscall.Stat_t).Ino, filepath.Clean(path)}
	if f := s.byPlace[at]; f != nil {
		return f
	}
	s.bytes += info.Size()
	if !info.Mode().IsRegular() || s.bytes > maxBytes || len(s.files) > maxFiles || strings.HasPrefix(path, "/dev/std") {
		s.confused = true // and a pipe must be left unread
		return nil
	}
	if s.Slow != nil && s.bytes > slowBytes {
		s.Slow()
		s.Slow = nil
	}
	s.data = slices.Grow(s.data[:0], int(info.Size()))[:info.Size()]
	if !fill(s.data, path) {
		s.confused = true
		return nil
	}
	f := s.lex(path, s.data)
	s.byPlace[at] = f
	s.files = append(s.files, f)
	return f
}

// fill reads a file of known size, in half the system calls of os.ReadFile.
func fill(data []byte, path string) bool {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer syscall.Close(fd)
	n, err := syscall.Read(fd, data)
	return err == nil && n == len(data)
}
