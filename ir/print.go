package ir

import "strconv"

// A Printer spells the values of one function as they are numbered when it is made.
type Printer struct {
	f      *Func
	values []name // by ID
	blocks []name
	texts  []string // of the names that are not numbers
	out    []byte
}

// A name is the number of a value or a block, or if negative the complement of an index into texts.
type name int32

// NewPrinter numbers the values and blocks of f, and makes their names unique.
func NewPrinter(f *Func) *Printer {
	p := &Printer{f: f, values: make([]name, f.numValues), blocks: make([]name, f.numBlocks)}
	taken := map[string]int{}
	var next name
	assign := func(text string) name {
		if text == "" {
			next++
			return next - 1
		}
		unique := text
		for taken[unique] > 0 {
			suffix := "." + strconv.Itoa(taken[text])
			taken[text]++
			if unique = text + suffix; text[0] == '"' {
				unique = text[:len(text)-1] + suffix + `"`
			}
		}
		taken[unique], p.texts = 1, append(p.texts, unique)
		return ^name(len(p.texts) - 1)
	}
	for _, param := range f.Params {
		p.values[param.ID] = assign(param.Name)
	}
	for _, b := range f.Blocks {
		p.blocks[b.ID] = assign(b.Name)
		for v := b.first; v != nil; v = v.next {
			if v.Type != Void {
				p.values[v.ID] = assign(v.Name)
			}
		}
	}
	return p
}

// String returns the text of a function. It prints one that is loaded, and copies any other.
func (f *Func) String() string {
	if !f.Loaded() && !f.rewritten {
		return f.Source()
	}
	return string(NewPrinter(f).appendFunc(nil))
}

// String returns the text of an instruction, or the type and the text of any
// other value. To print many, use a [Printer].
func (v *Value) String() string {
	if v.Block != nil {
		return NewPrinter(v.Block.Func).Instr(v)
	}
	if v.local {
		return v.Type.text + " %" + v.Name
	}
	return v.Type.text + " " + v.Text
}

// Instr returns the text of an instruction.
func (p *Printer) Instr(v *Value) string {
	p.out = p.out[:0]
	p.instr(v)
	return string(p.out)
}

// Operand returns how v is written as an operand, without its type.
func (p *Printer) Operand(v *Value) string {
	p.out = p.out[:0]
	p.value(v)
	return string(p.out)
}

// Label returns the name or the number of a block, without the %.
func (p *Printer) Label(b *Block) string {
	p.out = p.out[:0]
	p.name(p.blocks[b.ID])
	return string(p.out)
}

// addressedLabels maps the label that each address-taken block was read with to its present one.
func (p *Printer) addressedLabels() (labels map[string]string) {
	for _, b := range p.f.Blocks {
		if b.AddressTaken {
			if labels == nil {
				labels = map[string]string{}
			}
			p.out = nil
			labels[b.label] = p.Label(b)
		}
	}
	return labels
}

func (p *Printer) text(text string) { p.out = append(p.out, text...) }

// word writes a space and some text, unless the text is empty.
func (p *Printer) word(text string) {
	if text != "" {
		p.out = append(append(p.out, ' '), text...)
	}
}

// comma separates element i of a list from the one before.
func (p *Printer) comma(i int) {
	if i > 0 {
		p.text(", ")
	}
}

func (p *Printer) name(n name) {
	if n < 0 {
		p.text(p.texts[^n])
	} else {
		p.out = strconv.AppendInt(p.out, int64(n), 10)
	}
}

func (p *Printer) value(v *Value) {
	switch {
	case !v.local:
		p.text(v.Text)
	case v.Op == OpArgList:
		p.text("!DIArgList(")
		p.typedList(v.Args)
		p.text(")")
	default:
		p.text("%")
		p.name(p.values[v.ID])
	}
}

func (p *Printer) typed(v *Value) {
	p.text(v.Type.text)
	p.text(" ")
	p.value(v)
}

func (p *Printer) typedList(values []*Value) {
	for i, v := range values {
		p.comma(i)
		p.typed(v)
	}
}

func (p *Printer) targets(blocks ...*Block) {
	for i, b := range blocks {
		p.comma(i)
		p.text("label %")
		p.name(p.blocks[b.ID])
	}
}

func (p *Printer) attachments(meta Attachments, separator string) {
	for _, a := range meta {
		p.text(separator)
		p.text(a.Kind)
		p.out = a.Node.appendRef(append(p.out, ' '))
	}
}

func (p *Printer) appendFunc(out []byte) []byte {
	f := p.f
	if p.out = out; f.Loaded() {
		p.text("define")
	} else {
		p.text("declare")
		p.attachments(f.Meta, " !")
	}
	p.word(f.Prefix)
	p.word(f.Result().text)
	p.word(f.Value.Text)
	p.text("(")
	for i, param := range f.Params {
		p.comma(i)
		p.text(param.Type.text)
		if p.word(param.Text); f.Loaded() {
			p.text(" ")
			p.value(param)
		}
	}
	if f.Elem.Variadic {
		p.comma(len(f.Params))
		p.text("...")
	}
	p.text(")")
	if p.word(f.Attrs); !f.Loaded() {
		return p.out
	}
	if f.Personality != nil {
		p.text(" personality ")
		p.typed(f.Personality)
	}
	p.attachments(f.Meta, " !")
	p.text(" {\n")
	for i, b := range f.Blocks {
		if i > 0 {
			p.text("\n")
		}
		if i > 0 || b.Name != "" {
			p.name(p.blocks[b.ID])
			p.text(":\n")
		}
		for v := b.first; v != nil; v = v.next {
			if p.text("  "); v.Op == OpDebug && v.Call == nil {
				p.text("  ")
			}
			p.instr(v)
			p.text("\n")
		}
	}
	return append(p.out, '}')
}
