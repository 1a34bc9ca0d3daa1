package ir

import "strconv"

// A bodyParser reads the body of one function.
type bodyParser struct {
	*parser
	f      *Func
	values scope[*Value]
	blocks scope[*Block]
	serial int // the number that the next value or block without a name gets
	// pending counts the values and blocks that are used but not yet defined.
	pending int
	ahead   []*Value
	labels  []*Block
	stack   []*Value // the operands of the instruction being read
	slab    slab
}

// A scope maps names and numbers to what they stand for.
type scope[T comparable] struct {
	numbered []T
	named    map[string]T
}

// slot returns the index in numbered of a name that is a small enough number, or -1.
func (s *scope[T]) slot(name string, limit int) int {
	if !isDigit(name[0]) {
		return -1
	}
	n, err := strconv.Atoi(name)
	if err != nil || n > limit {
		return -1
	}
	if n >= len(s.numbered) { // an instruction seldom takes fewer than 32 bytes
		s.numbered = append(s.numbered, make([]T, max(n+1, limit/8))...)
	}
	return n
}

func (s *scope[T]) get(name string, limit int) T {
	if n := s.slot(name, limit); n >= 0 {
		return s.numbered[n]
	}
	return s.named[name]
}

func (s *scope[T]) set(name string, limit int, v T) {
	if n := s.slot(name, limit); n >= 0 {
		s.numbered[n] = v
		return
	}
	if s.named == nil {
		s.named = map[string]T{}
	}
	s.named[name] = v
}

// A slab hands out the small slices of a function's instructions from larger ones.
type slab struct {
	chunk  int
	values []Value
	args   []*Value
	slots  []int32
	uses   []Use
	meta   []Attachment
}

// carve returns n elements of a pool, which it refills with chunk more when they run out.
func carve[T Value | *Value | int32 | Use | Attachment](pool *[]T, n, chunk int) []T {
	if len(*pool) < n {
		*pool = make([]T, n+chunk)
	}
	part := (*pool)[:n:n]
	*pool = (*pool)[n:]
	return part
}

// Load parses f's body, unless it is loaded or has none.
func (f *Func) Load() (err error) {
	if f.Loaded() || f.body == 0 {
		return nil
	}
	defer func() {
		if err != nil {
			f.Revert()
		}
	}()
	defer catch(&err)
	p := &bodyParser{parser: f.Module.parserAt(f.body), f: f}
	p.body, p.slab.chunk = p, min((f.end-f.body)/100+1, 1024)
	for _, param := range f.Params {
		p.define(param, param.Name)
	}
	for p.expect('{'); p.tok != '}' || !f.Loaded(); {
		p.block()
	}
	p.checkDefined()
	return nil
}

// Revert undoes every change to a function that was read from text, and unloads its body.
func (f *Func) Revert() {
	p := f.Module.parserAt(f.start)
	p.header(f, func(int) *Global {
		p.next()
		return f.Global
	})
	f.Blocks, f.numBlocks = nil, 0
}

// limit bounds the numbers that are kept in a table: a body cannot define more values than it has bytes.
func (p *bodyParser) limit() int { return (p.f.end-p.f.body)/4 + len(p.f.Params) }

// number returns the name that the text knows a new value or block by, and the name to keep.
func (p *bodyParser) number(written string, pos Pos) (label, name string) {
	if written == "" {
		p.serial++
		return strconv.Itoa(p.serial - 1), ""
	}
	if !isDigit(written[0]) {
		return written, written
	}
	n, err := strconv.Atoi(written)
	if err != nil || n < p.serial {
		p.failAt(pos, "expected the number "+strconv.Itoa(p.serial)+" or a higher one")
	}
	p.serial = n + 1
	return written, ""
}

func (p *bodyParser) define(v *Value, written string) {
	label, name := p.number(written, v.Pos)
	v.Name = name
	if old := p.values.get(label, p.limit()); old != nil {
		if old.Op != OpInvalid {
			p.failAt(v.Pos, "%"+label+" is defined twice")
		}
		if old.Type != v.Type {
			p.failAt(old.Pos, "%"+label+" has type "+v.Type.text+", not "+old.Type.text)
		}
		old.ReplaceUses(v)
		old.Name = ""
		p.pending--
	}
	p.values.set(label, p.limit(), v)
}

// local reads the name of a value of type t, which may be defined later.
func (p *bodyParser) local(t *Type) *Value {
	v := p.values.get(p.text, p.limit())
	if v == nil {
		v = &Value{local: true, Type: t, Name: p.text, Pos: p.pos()}
		p.values.set(p.text, p.limit(), v)
		p.ahead = append(p.ahead, v)
		p.pending++
	}
	if v.Type != t {
		p.fail("%" + p.text + " has type " + v.Type.text + ", not " + t.text)
	}
	p.next()
	return v
}

// blockNamed returns the block of a label, which may be defined later.
func (p *bodyParser) blockNamed(label string, pos Pos) *Block {
	b := p.blocks.get(label, p.limit())
	if b == nil {
		b = p.f.newBlock("")
		b.label, b.Pos = label, pos
		p.blocks.set(label, p.limit(), b)
		p.labels = append(p.labels, b)
		p.pending++
	}
	return b
}

// target reads "label %name".
func (p *bodyParser) target() *Block {
	p.expectWord("label")
	return p.blockName()
}

func (p *bodyParser) blockName() *Block {
	pos := p.pos()
	return p.blockNamed(p.take(tokLocal, "a block"), pos)
}

func (p *bodyParser) block() {
	pos, written := p.pos(), ""
	if p.tok == tokLabel {
		written = p.text
		p.next()
	}
	label, name := p.number(written, pos)
	b := p.blockNamed(label, pos)
	if b.first != nil {
		p.failAt(pos, "the block %"+label+" is defined twice")
	}
	b.Name, b.Pos, b.AddressTaken = name, pos, p.m.addressed[p.f.Name][label]
	p.f.Blocks = append(p.f.Blocks, b)
	p.pending--
	for b.last == nil || !b.last.Op.IsTerminator() {
		b.insert(p.instruction(), b.last, nil)
	}
	for p.at("uselistorder") || p.at("uselistorder_bb") {
		p.seek(lineEnd(p.src, p.start))
	}
}

func (p *bodyParser) checkDefined() {
	if p.pending == 0 {
		return
	}
	for _, v := range p.ahead {
		if v.Name != "" {
			p.failAt(v.Pos, "undefined value %"+v.Name)
		}
	}
	for _, b := range p.labels {
		if b.first == nil {
			p.failAt(b.Pos, "undefined block %"+b.label)
		}
	}
}

// instruction reads one instruction or debug record with its name and attachments.
func (p *bodyParser) instruction() *Value {
	v := &carve(&p.slab.values, 1, p.slab.chunk)[0]
	v.Pos, v.Type, p.stack = p.pos(), Void, p.stack[:0]
	p.f.adopt(v)
	written := ""
	if p.tok == tokLocal {
		written = p.text
		p.next()
		p.expect('=')
	}
	if p.tok == tokHash {
		p.debugRecord(v)
	} else {
		p.operation(v)
	}
	v.Args, v.slots = carve(&p.slab.args, len(p.stack), 2*p.slab.chunk), carve(&p.slab.slots, len(p.stack), 2*p.slab.chunk)
	for i, arg := range p.stack {
		v.Args[i] = arg
		v.link(i)
	}
	var buffer [4]Attachment
	meta := buffer[:0]
	for p.accept(',') {
		meta = append(meta, p.attachment())
	}
	if len(meta) > 0 {
		v.Meta = carve(&p.slab.meta, len(meta), p.slab.chunk)
		copy(v.Meta, meta)
	}
	if v.Type != Void {
		v.uses = carve(&p.slab.uses, 1, p.slab.chunk)[:0]
		p.define(v, written)
	} else if written != "" {
		p.failAt(v.Pos, "an instruction without a result cannot have a name")
	}
	return v
}
