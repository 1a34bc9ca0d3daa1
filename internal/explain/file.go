package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"fullrestrict/internal/annotate"
	"fullrestrict/internal/clang"
	"fullrestrict/internal/compile"
	"fullrestrict/internal/diagnostic"
	"fullrestrict/internal/driver"
	"fullrestrict/internal/naming"
	"fullrestrict/ir"
	"fullrestrict/pass"
)

// A file is the work on one source file.
type file struct {
	cwd        string
	sources    *diagnostic.Sources
	keepStages bool

	command Command
	unit    *driver.Unit
	options compile.Options
	text    string // the front half's IR
	names   *naming.Namer
	users   map[string]bool // see isUsers
	report  Report

	included   []string        // see headers
	prototypes map[string]bool // see hasPrototype

	declarations map[key]*Declaration
	// tags holds the declarations that annotate has no entry for, by the node that stands in for one.
	tags  map[*ir.Node]*Declaration
	paths map[[2]string]string // see place
	// actual surveys the functions that the compiler works on, and plain those without restrict.
	actual, plain []*survey
	stages        map[string][]stage // by symbol
}

func (f *file) explain(c *clang.Clang, command Command) (report *Report, err error) {
	defer func() {
		if r := recover(); r != nil {
			report, err = nil, fmt.Errorf("internal error: %v", r)
		}
	}()
	if err := f.open(c, command); err != nil {
		return nil, err
	}
	defer f.unit.Close()
	f.command = command
	if err := f.read(); err != nil {
		return nil, err
	}
	f.users, f.prototypes = map[string]bool{}, map[string]bool{}
	f.names.Library = func(entry *ir.Node) bool { p := f.place(entry); return p.Line > 0 && !f.isUsers(p) }
	f.declarations, f.tags, f.paths, f.stages = map[key]*Declaration{}, map[*ir.Node]*Declaration{}, map[[2]string]string{}, map[string][]stage{}
	for _, entry := range annotate.Declarations(f.names.Module) {
		f.declaration(entry)
	}
	loops := f.findLoops()

	// Clang's own build needs nothing of ours, and so runs meanwhile.
	var group errgroup.Group
	var before, after *observation
	defer group.Wait()
	observe := func(into **observation, text []byte) {
		if len(loops.all) > 0 {
			group.Go(func() (err error) { *into, err = f.observe(loops, text); return err })
		}
	}
	observe(&before, []byte(f.text))
	ours, err := f.watchPipeline()
	if err != nil {
		return nil, err
	}
	if ours != nil {
		observe(&after, ours)
	}
	if err := cmp.Or(f.surveyPlain(), group.Wait()); err != nil {
		return nil, err
	}
	f.weighDeclarations()
	for _, s := range slices.Concat(f.actual, f.plain) {
		f.addFunction(s)
	}
	if len(loops.all) > 0 {
		err = f.explainLoops(loops, before, cmp.Or(after, before))
	}
	return &f.report, err
}

func (f *file) open(c *clang.Clang, command Command) (err error) {
	args := slices.Concat([]string{"-O2", "-w"}, command.Args)
	f.unit, err = driver.Open(c, command.CXX, command.Directory, args)
	if refused := refusedFlags(err); command.Foreign && refused != nil {
		for _, flag := range refused {
			f.report.Notices = append(f.report.Notices, "clang does not take "+flag+", so this report is for a build without it")
		}
		args = slices.DeleteFunc(args, func(arg string) bool { return slices.Contains(refused, arg) })
		f.unit, err = driver.Open(c, command.CXX, command.Directory, args)
	}
	if err != nil {
		return err
	}
	unoptimised := command.Directory != "" && !slices.ContainsFunc(command.Args, func(arg string) bool { return strings.HasPrefix(arg, "-O") })
	if unoptimised || !f.unit.Optimises() {
		f.report.Notices = append(f.report.Notices, "restrict gains nothing in an unoptimised build, so this report is for -O2")
		f.unit.Close()
		if f.unit, err = driver.Open(c, command.CXX, command.Directory, append(args, "-O2")); err != nil {
			return err
		}
	}
	if f.unit.Exotic() || f.unit.Flags.Off {
		f.report.Notices = append(f.report.Notices, "with these flags (-fno-full-restrict, coverage, modules or offloading) a build is plain clang's; this report is for one without them")
	}
	f.unit.ForReports()
	return nil
}

// read runs the front end.
func (f *file) read() error {
	front, err := f.unit.Front()
	if err != nil {
		return err
	}
	f.text, f.options = string(front), f.unit.Options()
	if types := f.options.Types; types != nil { // every reading of the module asks the same question
		var answer []byte
		f.options.Types = func(externs []string) (_ []byte, err error) {
			if answer == nil {
				answer, err = types(externs)
			}
			return answer, err
		}
	}
	f.names, err = naming.New(f.unit.Source(), f.text, f.options.Types)
	return err
}

// place returns where a debug node stands.
func (f *file) place(n *ir.Node) diagnostic.Place {
	loc := n.Location()
	id := [2]string{loc.Directory, loc.File}
	if loc.Line == 0 || f.paths[id] == "" {
		p := naming.Place(n, f.cwd)
		f.paths[id] = cmp.Or(f.paths[id], p.File)
		return p
	}
	return diagnostic.Place{File: f.paths[id], Line: loc.Line, Column: loc.Column}
}

// isUsers reports whether a place is somewhere, and not in a system header.
func (f *file) isUsers(p diagnostic.Place) bool {
	users, known := f.users[p.File]
	if !known {
		users = !f.unit.IsSystem(naming.Path(f.cwd, p.File, ""))
		f.users[p.File] = users
	}
	return p.Line > 0 && users
}

// usersLoc returns a location, or for one that is inlined from a library, that of the user's call.
func (f *file) usersLoc(loc *ir.Node) *ir.Node {
	for !f.isUsers(f.place(loc)) && loc.Ref("inlinedAt") != nil {
		loc = loc.Ref("inlinedAt")
	}
	return loc
}

// watchPipeline runs the compiler's pipeline, and surveys each function as
// lower is about to see it. It returns the IR for the back end, or nil if that is clang's own.
func (f *file) watchPipeline() ([]byte, error) {
	m, err := ir.ParseString(f.unit.Source(), f.text)
	if err != nil {
		return nil, err
	}
	surveys := map[*ir.Func]*survey{}
	var direct []usedFact
	opts := f.options.Passes()
	opts.Entries = true
	opts.After = func(name string, _ time.Duration, funcs []*ir.Func) {
		for _, fn := range funcs {
			if name == "annotate" {
				f.tag(fn)
			}
			f.keepStage(name, fn)
		}
		if name == "forward" {
			f.actual = f.surveyAll(m, funcs)
			for _, s := range f.actual {
				surveys[s.fn] = s
			}
		}
	}
	opts.Allow = func(fact pass.Fact) bool {
		if s := surveys[fact.X.Block.Func]; s != nil && fact.Use != pass.Directly {
			s.state(fact)
		} else if fact.Use == pass.Directly && !fact.Known {
			direct = append(direct, f.describeFact(fact))
		}
		return true
	}
	changed, err := pass.Run(m, []string{pass.Default}, opts)
	if err != nil {
		return nil, err
	}
	for _, fact := range direct {
		if s := surveys[fact.fn]; s != nil {
			s.direct = append(s.direct, fact)
		}
	}
	for _, s := range f.actual {
		s.settle()
	}
	if !changed {
		return nil, nil
	}
	return m.Bytes(), nil
}

// surveyPlain surveys the user's functions that the pipeline passed over.
func (f *file) surveyPlain() error {
	m, err := ir.ParseString(f.unit.Source(), f.text)
	if err != nil {
		return err
	}
	if err := m.Load(); err != nil {
		return err
	}
	// Under Force, inline cleans up every function.
	if _, err := pass.Run(m, []string{"inline"}, pass.Options{Force: true}); err != nil {
		return err
	}
	surveyed := map[string]bool{}
	for _, s := range f.actual {
		surveyed[s.fn.Name] = true
	}
	f.plain = f.surveyAll(m, slices.DeleteFunc(slices.Clone(m.Funcs), func(fn *ir.Func) bool { return surveyed[fn.Name] || !fn.Defined() }))
	for _, s := range f.plain {
		s.settle()
	}
	return nil
}

// tag gives the restrict pointers that have no debug entry of their own, such
// as rows[i] and external variables, a node that leads to their declaration.
func (f *file) tag(fn *ir.Func) {
	for v := range fn.Instrs() {
		if !v.IsRestrict() {
			continue
		}
		d := f.declaration(v.Meta.Get(ir.MetaVariable))
		if v.Meta.Get(ir.MetaVariable) == nil {
			if d = f.declarationOf(f.names.Pointer(fn, v.Args[0], nil), v); d != nil {
				node := fn.Module.NewNode("", ir.StringField(d.Name), ir.StringField(d.Place.String()))
				f.tags[node] = d
				v.Meta.Set(ir.MetaVariable, node)
			}
		}
		if d != nil {
			d.annotated = true
		}
	}
}

// A stage is a function's IR after a pass.
type stage struct {
	pass  string
	lines []string
}

// maxStageLines bounds the IR that is kept of one function after one pass.
const maxStageLines = 1500

func (f *file) keepStage(name string, fn *ir.Func) {
	if !f.keepStages || !f.isUsers(f.place(fn.Subprogram())) {
		return
	}
	if f.stages[fn.Name] == nil {
		f.stages[fn.Name] = []stage{{"clang", readable(fn.Source())}}
	}
	f.stages[fn.Name] = append(f.stages[fn.Name], stage{name, readable(fn.String())})
}

// readable returns the lines of a function without its debug info.
func readable(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if len(lines) == maxStageLines {
			return append(lines, "; (cut short)")
		}
		if strings.Contains(line, "#dbg_") || strings.Contains(line, "@llvm.dbg.") || strings.HasPrefix(line, ";") {
			continue
		}
		for _, kind := range []string{" !dbg !", " !" + ir.MetaVariable + " !"} {
			if before, after, found := strings.Cut(line, kind); found {
				line = strings.TrimSuffix(before, ",") + strings.TrimLeft(after, "0123456789")
			}
		}
		line, _, _ = strings.Cut(line, "; preds = ")
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}
