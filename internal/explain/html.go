package explain

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"fullrestrict/internal/diagnostic"
)

//go:embed page.html
var pageTemplate string

// Bounds that keep a project's page small enough for a browser.
const (
	wholeFileLines = 400 // a longer file shows only the lines around its findings
	contextLines   = 4
	maxIRBytes     = 8 << 20
)

type page struct {
	*Report
	Files []*pageFile
	// IRCut is set if some functions' IR was left out.
	IRCut bool

	byName  map[string]*pageFile
	irBytes int
}

type pageFile struct {
	ID        int
	Name      string
	Warnings  int
	Lines     []pageLine
	Functions []pageFunction

	findings map[int][]diagnostic.Diagnostic // by line
	blamed   map[int]bool
	wanted   [][2]int // ranges of lines
}

type pageLine struct {
	Number   int
	Gap      bool // lines before it are left out
	Blamed   bool
	Tokens   []token
	Findings []diagnostic.Diagnostic
}

type token struct{ Class, Text string }

type pageFunction struct {
	*Function
	Open   bool
	Stages []pageStage
}

// A pageStage is the IR after some passes, of which only the first changed it.
type pageStage struct {
	Pass  string
	Same  []string
	Lines []token
}

// HTML returns the report as one page, which needs no other file and runs no script.
func (r *Report) HTML() ([]byte, error) {
	p := &page{Report: r, byName: map[string]*pageFile{}}
	for _, d := range r.diagnostics(true) {
		f := p.file(d.Place.File)
		if f.findings[d.Place.Line] = append(f.findings[d.Place.Line], d); d.Severity == diagnostic.Warning {
			f.Warnings++
		}
		if d.Rule != ruleUnchanged.id {
			f.want(d.Place.Line, d.Place.Line)
		}
		for _, note := range d.Notes {
			if note.Place.Line > 0 && note.Place != d.Place {
				p.file(note.Place.File).blamed[note.Place.Line] = true
				p.file(note.Place.File).want(note.Place.Line, note.Place.Line)
			}
		}
	}
	for _, l := range r.Loops {
		if l.Notable() {
			p.file(l.Place.File).want(l.Place.Line, min(l.EndLine, l.Place.Line+10*contextLines))
		}
	}
	for _, fn := range r.Functions {
		f := p.file(fn.Place.File)
		f.Functions = append(f.Functions, pageFunction{fn, len(r.Functions) <= 8, p.stages(fn)})
	}
	slices.SortFunc(p.Files, func(x, y *pageFile) int { return strings.Compare(x.Name, y.Name) })
	tokens := regexp.MustCompile(tokenPattern)
	for _, f := range p.Files {
		f.layOut(r.sources.Lines(f.Name), tokens)
	}
	t, err := template.New("page").Funcs(template.FuncMap{"anchor": p.anchor, "words": words}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return bytes.ToValidUTF8(out.Bytes(), []byte("\uFFFD")), err
}

func (p *page) file(name string) *pageFile {
	if p.byName[name] == nil {
		p.byName[name] = &pageFile{ID: len(p.Files), Name: name, findings: map[int][]diagnostic.Diagnostic{}, blamed: map[int]bool{}}
		p.Files = append(p.Files, p.byName[name])
	}
	return p.byName[name]
}

func (p *page) anchor(at diagnostic.Place) string {
	return fmt.Sprintf("f%d-%d", p.file(at.File).ID, at.Line)
}

// words splits a message into prose and the names that it quotes.
func words(message string) (tokens []token) {
	for i, part := range strings.Split(message, "'") {
		tokens = append(tokens, token{[]string{"", "name"}[i%2], part})
	}
	return tokens
}

func (f *pageFile) want(from, to int) {
	f.wanted = append(f.wanted, [2]int{from - contextLines, to + contextLines})
}

// tokenPattern matches, by group: a comment, a string, a directive, restrict, and another keyword.
const tokenPattern = `(//.*|/\*(?s:.*?)\*/)|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')|((?m:^)[ \t]*#[ \t]*\w+)|\b((?:__)?restrict(?:__)?)\b|` +
	`\b(auto|bool|break|case|catch|char|class|const|constexpr|continue|default|delete|do|double|else|enum|explicit|extern|float|for|goto|if|inline|int|` +
	`long|namespace|new|operator|private|protected|public|return|short|signed|sizeof|static|struct|switch|template|this|throw|try|typedef|typename|` +
	`union|unsigned|using|virtual|void|volatile|while)\b`

func highlight(lines []string, pattern *regexp.Regexp) [][]token {
	text, out := strings.Join(lines, "\n"), make([][]token, 1, len(lines))
	add := func(class, text string) {
		for i, part := range strings.Split(text, "\n") {
			if i > 0 {
				out = append(out, nil)
			}
			if part != "" {
				out[len(out)-1] = append(out[len(out)-1], token{class, diagnostic.Printable(part)})
			}
		}
	}
	done := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		add("", text[done:match[0]])
		group := slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 }) / 2
		add([]string{"comment", "string", "directive", "restrict", "keyword"}[group], text[match[0]:match[1]])
		done = match[1]
	}
	add("", text[done:])
	return out
}

// layOut chooses the lines to show. A finding on a line that cannot be read is shown without it.
func (f *pageFile) layOut(source []string, pattern *regexp.Regexp) {
	if len(source) <= wholeFileLines && f.wanted != nil || len(source) <= wholeFileLines/4 {
		f.want(1, len(source))
	}
	var numbers []int
	for _, lines := range f.wanted {
		for n := max(lines[0], 1); n <= lines[1]; n++ {
			if n <= len(source) || f.findings[n] != nil {
				numbers = append(numbers, n)
			}
		}
	}
	if slices.Sort(numbers); numbers == nil {
		return
	}
	tokens, previous := highlight(append(source[:len(source):len(source)], ""), pattern), 0
	for _, n := range slices.Compact(numbers) {
		f.Lines = append(f.Lines, pageLine{n, n > previous+1, f.blamed[n], tokens[min(n-1, len(source))], f.findings[n]})
		previous = n
	}
}

// stages marks, in each stage of a function, the lines that the one before lacks.
func (p *page) stages(fn *Function) (stages []pageStage) {
	if p.irBytes > maxIRBytes {
		p.IRCut = p.IRCut || fn.stages != nil
		return nil
	}
	var previous []string
	for _, s := range fn.stages {
		if slices.Equal(s.lines, previous) {
			stages[len(stages)-1].Same = append(stages[len(stages)-1].Same, s.pass)
			continue
		}
		old := map[string]bool{}
		for _, line := range previous {
			old[unnumbered(line)] = true
		}
		stage := pageStage{Pass: s.pass}
		for _, line := range s.lines {
			t := token{Text: line}
			if p.irBytes += len(line); previous != nil && !old[unnumbered(line)] {
				t.Class = "new"
			}
			stage.Lines = append(stage.Lines, t)
		}
		stages, previous = append(stages, stage), s.lines
	}
	return stages
}

// unnumbered drops a line's digits, since each pass numbers the values anew.
func unnumbered(line string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, line)
}
