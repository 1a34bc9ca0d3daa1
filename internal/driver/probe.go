package driver

// Debug info has no entry for an extern variable. A probe is source text, put
// after the end of the file, that defines a pointer to that variable's type.

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"fullrestrict/ir"
)

// probePrefix and an index name both a probe's variable and, in diagnostics, its file.
const probePrefix = "__fullrestrict_extern_"

type probe struct {
	variable, symbol string
	name             string // in the source
	words            []string
	cxx              bool
	// attempts holds the ways that are left to name the variable.
	attempts []attempt
}

// An attempt names a variable as it is, or else declares it anew: it may have
// been declared only in a block or a namespace. Clang checks a new declaration
// against the old, and if the type is left out, its error gives the right one.
type attempt struct{ specifier, typ string }

func newProbe(index int, symbol string, cxx bool) *probe {
	p := &probe{variable: fmt.Sprint(probePrefix, index), symbol: symbol, name: symbol, cxx: cxx, attempts: []attempt{{}, {specifier: "extern"}}}
	if cxx {
		p.attempts = append(p.attempts, attempt{specifier: `extern "C"`})
	}
	if cxx && strings.HasPrefix(symbol, "_Z") {
		name, _ := demangle.ToString(symbol)
		p.name, p.attempts = regexp.MustCompile(`\[abi:\w+\]`).ReplaceAllString(name, ""), p.attempts[:1]
	}
	p.words = strings.FieldsFunc(p.name, func(r rune) bool { return strings.ContainsRune(":<>(), *&-", r) })
	// "vtable for", "guard variable for" and the like have no name.
	if len(p.words) == 0 || slices.Contains(p.words, "for") || slices.ContainsFunc(p.words, notAWord) || !balanced(p.name) {
		p.attempts = nil
	}
	return p
}

func notAWord(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool {
		return !(r == '_' || r == '$' || r >= 0x80 || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z')
	})
}

func balanced(s string) bool {
	return strings.Count(s, "<") == strings.Count(s, ">") && strings.Count(s, "(") == strings.Count(s, ")")
}

// cxxProbe takes the variable's name and the probe's. A reference is stored as a pointer.
const cxxProbe = `template <class T> struct %[2]s_stored { typedef T type; };
template <class T> struct %[2]s_stored<T &> { typedef T *type; };
extern "C" { %[2]s_stored<__decltype(::%[1]s)>::type *%[2]s; }
extern "C" void *%[2]s_address() { return (void *)__builtin_addressof(::%[1]s); }
`

const cProbe = `__typeof__(&%[1]s) %[2]s;
void *%[2]s_address(void) { return (void *)&%[1]s; }
`

// text returns the source of the current attempt.
func (p *probe) text() (text []byte) {
	if len(p.attempts) == 0 {
		return nil
	}
	text = fmt.Appendf(text, "# 1 \"%s.probe\"\n", p.variable)
	for _, word := range p.words {
		if word[0] > '9' {
			text = fmt.Appendf(text, "#undef %s\n", word)
		}
	}
	switch a := p.attempts[0]; {
	case a.specifier != "" && a.typ == "":
		return fmt.Appendf(text, "%s struct %s_unknown *%s;\n", a.specifier, p.variable, p.name)
	case a.specifier != "":
		text = fmt.Appendf(text, "%s __typeof__(%s) %s;\n", a.specifier, a.typ, p.name)
	}
	if p.cxx {
		return fmt.Appendf(text, cxxProbe, p.name, p.variable)
	}
	return fmt.Appendf(text, cProbe, p.name, p.variable)
}

// learn moves on to the next attempt if clang's errors are about this one, and reports whether they are.
func (p *probe) learn(diagnostics string) bool {
	if len(p.attempts) == 0 || !strings.Contains(diagnostics, p.variable+".probe") {
		return false
	}
	conflict := regexp.MustCompile(p.variable + `_unknown \*' vs '([^']*)'(?: \(aka '([^']*)')?`).FindStringSubmatch(diagnostics)
	if a := &p.attempts[0]; conflict != nil && a.typ == "" {
		a.typ = cmp.Or(conflict[2], conflict[1])
	} else {
		p.attempts = p.attempts[1:]
	}
	return true
}

// withoutStrays hides the probes whose name means some other symbol, as it can where there are asm labels.
func withoutStrays(text []byte, probes []*probe) ([]byte, error) {
	m, err := ir.Parse("the probes", text)
	if err != nil {
		return nil, err
	}
	for _, p := range probes {
		address := m.Global(p.variable + "_address")
		if address == nil {
			continue
		}
		found := false
		for g := range m.Mentions(address) {
			found = found || ir.Unquote(g.Name) == p.symbol
		}
		if !found {
			text = bytes.ReplaceAll(text, []byte("@"+p.variable+" "), []byte("@"+p.variable+"_stray "))
		}
	}
	return text, nil
}
