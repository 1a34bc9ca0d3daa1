package annotate

import (
	"slices"
	"strconv"

	"fullrestrict/ir"
)

// A dictionary supplies the types that a module's debug info leaves out. It
// asks for them once, when the first is missed.
type dictionary struct {
	m      *ir.Module
	source func(externs []string) ([]byte, error)
	err    error

	externs []string
	probe   *ir.Module
	classes map[string]*ir.Node // by identifier
}

// open reports whether there is anything to look up in.
func (d *dictionary) open() bool {
	if source := d.source; source != nil {
		d.source = nil
		for _, g := range d.m.Globals {
			if isExtern(g) {
				d.externs = append(d.externs, ir.Unquote(g.Name))
			}
		}
		var text []byte
		if text, d.err = source(d.externs); d.err == nil {
			d.probe, d.err = ir.Parse("the types of "+d.m.Name, text)
		}
	}
	return d.probe != nil
}

func isExtern(g *ir.Global) bool {
	return g.IsVariable() && (g.Is("external") || g.Is("extern_weak")) && g.Meta.Get("dbg") == nil && g.Elem.HoldsPointer()
}

// definition returns the full entry of a class that is only declared, or nil.
func (d *dictionary) definition(declaration *ir.Node) *ir.Node {
	identifier := declaration.Get("identifier").Text
	if identifier == "" || !d.open() {
		return nil
	}
	if d.classes == nil {
		d.classes = map[string]*ir.Node{}
		for n := range records(d.probe) {
			if !declaredOnly(n) {
				d.classes[n.Get("identifier").Text] = n
			}
		}
	}
	return d.classes[identifier]
}

// pointerTo returns the entry of the type "pointer to g" for an external variable, or nil.
func (d *dictionary) pointerTo(g *ir.Global) *ir.Node {
	if !isExtern(g) || !d.open() {
		return nil
	}
	probe := d.probe.Global("__fullrestrict_extern_" + strconv.Itoa(slices.Index(d.externs, ir.Unquote(g.Name))))
	if probe == nil {
		return nil
	}
	return probe.Meta.Get("dbg").Ref("var").Ref("type")
}
