package ir

import (
	"slices"
	"strconv"
	"strings"
)

// Parse reads the top level of a module. The name is the file's, for errors.
// Function bodies are left for [Func.Load] and [Module.Load].
func Parse(name string, text []byte) (*Module, error) { return ParseString(name, string(text)) }

// ParseString is [Parse] for text that is already a string, and does not copy it.
func ParseString(name, text string) (*Module, error) {
	if len(text) > MaxSize {
		return nil, &Error{File: name, Message: "the module is larger than " + strconv.Itoa(MaxSize) + " bytes"}
	}
	text = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "\r", "\n")
	m := &Module{
		Name: name, Layout: newLayout(""), TypedPointers: !spellsPtr(text), src: text,
		globals: map[string]*Global{}, types: map[string]*Type{}, pointers: map[*Type]*Type{},
		constants: map[constKey]*Value{}, groups: map[string]string{}, attrs: map[string]Attrs{},
		metadata: metadata{sparse: map[int32]*Node{}, named: map[string]*Node{}, unique: map[string]*Node{}},
	}
	if err := m.parseTop(); err != nil {
		return nil, err
	}
	m.findBlockAddresses()
	if err := m.respell(); err != nil {
		return nil, err
	}
	return m, nil
}

// spellsPtr reports whether the word ptr stands outside strings and comments.
func spellsPtr(text string) bool {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			i += strings.IndexByte(text[i+1:], '"') + 1
		case c == ';':
			i = lineEnd(text, i)
		case nameByte[c] || c == '%' || c == '@' || c == '!':
			end := nameEnd(text, i+1)
			if text[i:end] == "ptr" && !strings.HasPrefix(text[end:], ":") {
				return true
			}
			i = end - 1
		}
	}
	return false
}

func (m *Module) parseTop() (err error) {
	defer catch(&err)
	p := m.parserAt(0)
	p.top, p.mentions = true, map[string]Pos{}
	for p.tok != tokEOF {
		switch p.tok {
		case tokLocal:
			p.typeDefinition()
		case tokGlobal:
			p.variable()
		case tokMeta:
			p.metadataDefinition()
		case tokComdat:
			p.next()
			p.expect('=')
			p.expectWord("comdat")
			p.take(tokWord, "a kind of comdat")
		case '^': // a ThinLTO summary
			p.seek(lineEnd(p.src, p.start))
		default:
			p.topWord()
		}
	}
	var name string
	var first Pos
	for undefined, pos := range p.mentions {
		if first == 0 || pos < first {
			name, first = undefined, pos
		}
	}
	if first != 0 {
		p.failAt(first, name+" is never defined")
	}
	p.checkStructs()
	for _, f := range p.unchecked {
		f.Revert()
	}
	return nil
}

func (p *parser) topWord() {
	switch {
	case p.at("define") || p.at("declare"):
		p.function()
	case p.acceptWord("attributes"):
		number := p.take(tokHash, "an attribute group")
		p.expect('=')
		p.expect('{')
		start := p.start
		for p.tok == tokWord || p.tok == tokString {
			p.attribute()
		}
		p.m.groups[number] = p.since(start)
		p.expect('}')
	case p.acceptWord("source_filename"):
		p.setting()
	case p.acceptWord("target"):
		if p.acceptWord("triple") {
			p.m.Triple = p.setting()
		} else {
			p.expectWord("datalayout")
			p.m.Layout = newLayout(p.setting())
		}
	case p.acceptWord("module"):
		p.expectWord("asm")
		p.take(tokString, "a string")
	case p.at("uselistorder") || p.at("uselistorder_bb"):
		p.seek(lineEnd(p.src, p.start))
	default:
		p.expected("a definition or a declaration")
	}
}

func (p *parser) setting() string {
	p.expect('=')
	return Unquote(p.take(tokString, "a string"))
}

// declareGlobal consumes the name of the global that the text defines from start on.
func (p *parser) declareGlobal(start int) *Global {
	pos := p.pos()
	g := p.m.mention(p.take(tokGlobal, "a global's name"))
	if g.declared {
		p.failAt(pos, "@"+g.Name+" is defined twice")
	}
	delete(p.mentions, g.Value.Text)
	g.Pos, g.start = pos, start
	p.m.Globals = append(p.m.Globals, g)
	return g
}

// variable reads a global variable, an alias or an ifunc.
func (p *parser) variable() {
	g := p.declareGlobal(p.start)
	p.expect('=')
	g.Prefix = p.keywords()
	indirect := g.Is("alias") || g.Is("ifunc")
	if !indirect && !g.IsVariable() {
		p.expected("'global' or 'constant'")
	}
	g.Elem = p.typ()
	space, _ := strconv.Atoi(p.m.Attrs(g.Prefix).Get("addrspace"))
	g.declared, g.Value.Type = true, p.m.PointerIn(g.Elem, space)
	switch {
	case indirect:
		if p.expect(','); p.atType() {
			g.Value.Type = p.m.PointerIn(g.Elem, p.typ().AddrSpace)
		}
		if p.tok == tokGlobal {
			p.global(nil)
			break
		}
		for p.accept(tokWord) { // an expression, which may stand without its type
		}
		if p.tok != '(' {
			p.expected("a global or an expression")
		}
		p.skipGroup()
	case !g.Is("external") && !g.Is("extern_weak"):
		p.constant(g.Elem)
	}
	for p.accept(',') {
		if p.tok == tokWord {
			p.attribute()
		} else {
			g.Meta = append(g.Meta, p.attachment())
		}
	}
	for !p.newline && (p.tok == tokHash || p.tok == tokString) {
		p.attribute()
	}
	g.end = p.prevEnd
}

// function reads a declaration, or the header of a definition and skips its body.
func (p *parser) function() {
	f := &Func{Module: p.m}
	defined := p.at("define")
	p.header(f, p.declareGlobal)
	f.Func, f.declared = f, true
	if defined {
		if p.tok != '{' {
			p.expected("'{'")
		}
		f.body = p.start
		p.skipGroup()
	}
	if f.Personality != nil || strings.Contains(f.Attrs, "prefix") || strings.Contains(f.Attrs, "prologue") ||
		slices.ContainsFunc(f.Meta, func(a Attachment) bool { return a.Node.id < 0 }) {
		p.unchecked = append(p.unchecked, f)
	}
	f.end = p.prevEnd
	p.m.Funcs = append(p.m.Funcs, f)
}

// header reads a function up to its body. The callback consumes its name.
func (p *parser) header(f *Func, named func(start int) *Global) {
	start, defined := p.start, p.at("define")
	var meta Attachments
	for p.next(); p.tok == tokMeta; {
		meta = append(meta, p.attachment())
	}
	prefix := p.keywords()
	result := p.typ()
	f.Global = named(start)
	f.Prefix, f.Personality = prefix, nil
	types, variadic := p.params(f)
	f.Elem = p.m.FuncOf(result, variadic, types...)
	attrs := p.start
	for (p.tok == tokWord || p.tok == tokHash || p.tok == tokString) && !p.at("personality") && (defined || !p.atTopLevel()) {
		if p.acceptWord("prefix") || p.acceptWord("prologue") {
			p.constant(p.valueType())
		} else {
			p.attribute()
		}
	}
	f.Attrs = p.since(attrs)
	if p.acceptWord("personality") {
		f.Personality = p.constant(p.valueType())
	}
	for p.tok == tokMeta && (defined || !p.newline) {
		meta = append(meta, p.attachment())
	}
	space := p.m.Layout.ProgramSpace
	if strings.Contains(f.Attrs, "addrspace") {
		space, _ = strconv.Atoi(p.m.Attrs(f.Attrs).Get("addrspace"))
	}
	f.Meta, f.Value.Type = meta, p.m.PointerIn(f.Elem, space)
}

// atTopLevel reports whether the current token is a word that starts a top-level entity.
func (p *parser) atTopLevel() bool {
	switch p.text {
	case "define", "declare", "attributes", "target", "source_filename", "module", "uselistorder", "uselistorder_bb":
		return true
	}
	return false
}

func (p *parser) params(f *Func) (types []*Type, variadic bool) {
	f.Params, f.numValues = nil, 0
	p.expect('(')
	p.list(')', func() {
		if variadic {
			p.expected("')'")
		}
		if variadic = p.accept(tokDots); variadic {
			return
		}
		param := &Value{Op: OpParam, Pos: p.pos()}
		param.Type = p.valueType()
		param.Text = p.argAttrs()
		if p.tok == tokLocal {
			param.Name = p.text
			p.next()
		}
		f.adopt(param)
		f.Params, types = append(f.Params, param), append(types, param.Type)
	})
	return types, variadic
}

// argAttrs consumes the attributes between a type and a value, and returns them.
func (p *parser) argAttrs() string {
	start := p.start
	for p.tok == tokString || p.tok == tokWord && (p.text == "noundef" || !p.atConstantWord()) {
		p.attribute()
	}
	return p.since(start)
}

// findBlockAddresses notes the blocks that a blockaddress names, wherever it stands.
func (m *Module) findBlockAddresses() {
	m.addressed = map[string]map[string]bool{}
	if !strings.Contains(m.src, "blockaddress") {
		return
	}
	for _, match := range blockAddress().FindAllStringSubmatch(m.src, -1) {
		function := plainName(match[1])
		if m.addressed[function] == nil {
			m.addressed[function] = map[string]bool{}
		}
		m.addressed[function][plainName(match[2])] = true
	}
}
