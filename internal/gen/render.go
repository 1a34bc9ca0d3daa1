package gen

import (
	"fmt"
	"strings"
)

// prelude opens every generated file. It includes no header, to compile quickly.
const prelude = `#define restrict __restrict
#define NOINLINE __attribute__((noinline))
#define INLINE inline __attribute__((always_inline))
#ifdef __cplusplus
template <class T> struct View {
  T *restrict d;
  T &operator[](long i) const { return d[i]; }
  T *data() const { return d; }
  void reset(T *to) { d = to; }
};
extern "C" {
#endif
extern int never;
void *opaque(void *);
static inline void *identity(void *p) { return p; }
static inline void *copied(void *p) {
  void *q;
  __builtin_memcpy(&q, &p, sizeof p);
  return q;
}
`

const postlude = `#ifdef __cplusplus
}
#endif
`

// Source returns the text of programs of one language: one file, or two if
// split is set. The first ends with the table that runner.c reads.
func Source(programs []*Program, split bool) []string {
	files := []*printer{{}}
	if split {
		files = append(files, &printer{})
	}
	for _, w := range files {
		w.WriteString(prelude)
	}
	var rows strings.Builder
	for id, p := range programs {
		far := len(p.Funcs)
		if split {
			far = p.FarFrom
		}
		for file, w := range files {
			w.Program, w.prefix = p, fmt.Sprintf("p%d_", id)
			w.declarations(file == 0, far)
			for i := range p.Funcs {
				if (i >= far) == (file == 1) {
					w.function(i)
				}
			}
		}
		fmt.Fprintf(&rows, "  {(void *)p%d_f0, %d, %d, p%[1]d_table, {(void *)&p%[1]d_g0, (void *)&p%[1]d_g1, (void *)&p%[1]d_stash}},\n",
			id, p.Width, p.Fields)
	}
	fmt.Fprintf(files[0], "\nstruct program { void *entry; int width, fields; void *table, *globals[3]; } programs[] = {\n%s};\n", &rows)
	var texts []string
	for _, w := range files {
		texts = append(texts, w.String()+postlude)
	}
	return texts
}

type printer struct {
	strings.Builder
	*Program
	prefix string
	depth  int
	labels int
}

// line prints a line, in which "$" stands for the program's prefix.
func (w *printer) line(format string, args ...any) {
	w.WriteString(strings.Repeat("  ", w.depth))
	w.WriteString(strings.ReplaceAll(fmt.Sprintf(format, args...), "$", w.prefix))
	w.WriteByte('\n')
}

var layouts = [...]struct {
	definition string // of H, up to its plain field
	fields     [3]string
}{
	members:     {"struct $H { $T *restrict p, *restrict q;", [3]string{"p", "q", "r"}},
	nested:      {"struct $H { struct { struct { $T *restrict p; } in[1]; } out; $R q;", [3]string{"out.in[0].p", "q", "r"}},
	memberArray: {"struct $H { $T *restrict v[2];", [3]string{"v[0]", "v[1]", "r"}},
	views:       {"struct $H { View<$T> p, q;", [3]string{"p", "q", "r"}},
	bases:       {"struct $A { $T *restrict p; }; struct $B { $R q; };\nstruct $H : $A, $B {", [3]string{"p", "q", "r"}},
}

func (w *printer) declarations(defines bool, far int) {
	w.line("\ntypedef __UINT%d_TYPE__ $T;", 8*w.Width)
	w.line("typedef $T *restrict $R;")
	w.line("%s%s };", layouts[w.Layout].definition, when(w.Fields == 3, " $T *r;"))
	w.line("%s$T *restrict $g0, *restrict $g1, *%s$stash, $table[%d];", when(!defines, "extern "), when(w.Volatile, "volatile "), arrayCells)
	for i, f := range w.Funcs {
		switch {
		case i >= far:
			w.line("%s;", w.signature(i))
		case defines && i > 0:
			w.line("%s %s;", f.Linkage, w.signature(i))
		}
	}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (w *printer) signature(i int) string {
	var params []string
	for _, v := range w.Funcs[i].Params {
		params = append(params, declarator(v))
	}
	return fmt.Sprintf("unsigned $f%d(%s)", i, strings.Join(params, ", "))
}

func declarator(v *Var) string {
	switch {
	case v.View:
		return "View<$T> " + v.Name
	case v.Unique:
		return "struct $H *restrict " + v.Name
	case v.Typedef:
		return "$R " + v.Name
	case v.Kind == kCells:
		return fmt.Sprintf("$T %s[%d]", v.Name, arrayCells)
	}
	return fmt.Sprintf([...]string{
		kInt: "int %s", kPointer: "$T *%s", kRestrict: "$T *restrict %s", kArray: "$T *restrict %s[2]",
		kHolder: "struct $H %s", kHolderRef: "struct $H *%s", kRows: "struct $H *%s", kSlotRef: "$T *restrict *%s",
	}[v.Kind], v.Name)
}

func (w *printer) function(i int) {
	w.line("%s {\n  unsigned sum = 0;", w.signature(i))
	w.statements(w.Funcs[i].Body)
	w.line("  return sum;\n}")
}

func (w *printer) statements(block *Node) {
	w.depth++
	for _, n := range block.Kids {
		w.statement(n)
	}
	w.depth--
}

func (w *printer) statement(n *Node) {
	kid := func(i int) string { return w.expression(n.Kids[i]) }
	switch n.Op {
	case opBlock:
		w.block(n)
	case opDeclare:
		w.line("%s%s;", declarator(n.Var), w.initialiser(n))
	case opAssign:
		if w.isView(n.Kids[0]) {
			w.line("%s.reset(%s);", kid(0), kid(1))
			break
		}
		fallthrough
	case opCopy, opStore:
		w.line("%s = %s;", w.lvalue(n.Kids[0]), kid(1))
	case opUpdate:
		w.line("%s += %s;", w.lvalue(n.Kids[0]), kid(1))
	case opGather:
		w.line([]string{"sum += %s;", "sum = sum * 31 + %s;"}[n.N], kid(0))
	case opMove, opFill:
		w.line("__builtin_mem%s(%s, %s, %d);", map[Op]string{opMove: "move", opFill: "set"}[n.Op], kid(0), kid(1), n.N*w.Width)
	case opIf:
		w.line("if (%s) {", kid(0))
		w.statements(n.Kids[1])
		if len(n.Kids[2].Kids) > 0 {
			w.line("} else {")
			w.statements(n.Kids[2])
		}
		w.line("}")
	case opFor:
		w.loop(n)
	case opBreak:
		w.line("break;")
	case opContinue:
		w.line("continue;")
	case opReturn:
		w.line("return sum;")
	case opCall:
		w.line("sum += $f%d(%s);", n.N, w.arguments(n))
	case opCallIndirect:
		w.line("{ __typeof__(&$f%d) call = $f%[1]d; sum += call(%s); }", n.N, w.arguments(n))
	}
}

func (w *printer) block(n *Node) {
	w.labels++
	open, end := "{", "}"
	switch n.N {
	case bypassed:
		open, end = fmt.Sprintf("if (never) goto end%d; {", w.labels), fmt.Sprintf("end%d:; }", w.labels)
	case lambda:
		open, end = "[&] {", "}();"
	case unwinding:
		open, end = "try {", "if (!never) throw 0; } catch (int) {}"
	}
	w.line("%s", open)
	w.statements(n)
	w.line("%s", end)
}

func (w *printer) loop(n *Node) {
	i, bound := n.Var.Name, w.expression(n.Kids[0])
	open, end := fmt.Sprintf("for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++) {", i, bound), "}"
	if n.N != 0 {
		open, end = fmt.Sprintf("{ int %[1]s = 0; next_%[1]s: if (%[1]s < %[2]s) { {", i, bound), fmt.Sprintf("} %[1]s++; goto next_%[1]s; } }", i)
	}
	w.line("%s", open)
	w.statements(n.Kids[1])
	w.line("%s", end)
}

func (w *printer) initialiser(n *Node) string {
	var values []string
	for _, kid := range n.Kids {
		values = append(values, w.expression(kid))
	}
	switch v := n.Var; {
	case v.Kind == kCells:
		return " = {0}"
	case len(values) == 0:
		return ""
	case len(values) > 1 || v.View:
		return " = {" + strings.Join(values, ", ") + "}"
	}
	return " = " + w.bind(n.Var, n.Kids[0])
}

// bind returns the text of a value for a parameter or a new variable.
func (w *printer) bind(v *Var, value *Node) string {
	text := w.expression(value)
	switch {
	case v.View:
		return "View<$T>{" + text + "}"
	case v.Kind == kHolderRef || v.Kind == kRows || v.Kind == kSlotRef:
		return "&" + text
	}
	return text
}

func (w *printer) arguments(call *Node) string {
	var args []string
	for i, param := range w.Funcs[call.N].Params {
		args = append(args, w.bind(param, call.Kids[i]))
	}
	return strings.Join(args, ", ")
}

func (w *printer) isView(slot *Node) bool {
	return slot.Op == opSlot && slot.Var.View || slot.Op == opField && w.Layout == views && slot.N < 2
}

func (w *printer) lvalue(n *Node) string {
	switch n.Op {
	case opElement:
		base := n.Kids[0]
		if base.Op == opRead {
			base = base.Kids[0] // A view has an operator[] of its own.
		}
		return fmt.Sprintf("%s[%s]", w.expression(base), w.expression(n.Kids[1]))
	case opByte:
		return fmt.Sprintf("((unsigned char *)(%s + %s))[%d]", w.expression(n.Kids[0]), w.expression(n.Kids[1]), n.N)
	}
	return w.expression(n)
}

func (n *Node) isHolder() bool {
	return n.Op == opHolder || n.Op == opRow || n.Op == opSelect && n.Kids[1].isHolder()
}

func (w *printer) expression(n *Node) string {
	kid := func(i int) string { return w.expression(n.Kids[i]) }
	switch n.Op {
	case opConst:
		return fmt.Sprint(n.N)
	case opSum:
		return "sum"
	case opInt, opCells, opSlot, opHolder:
		if n.Var.Kind == kSlotRef || n.Var.Kind == kHolderRef {
			return "(*" + n.Var.Name + ")"
		}
		return when(n.Var.Global, "$") + n.Var.Name
	case opElement, opByte:
		return "(unsigned)" + w.lvalue(n)
	case opBinary:
		return fmt.Sprintf("(%s %c%s %s)", kid(0), n.N, when(n.N == '=', "="), kid(1))
	case opSame:
		return fmt.Sprintf("(%s == %s)", kid(0), kid(1))
	case opRead:
		return kid(0) + when(w.isView(n.Kids[0]), ".data()")
	case opOffset:
		return fmt.Sprintf("(%s + %s)", kid(0), kid(1))
	case opSelect:
		if n.isHolder() {
			return fmt.Sprintf("(*(%s ? &%s : &%s))", kid(0), kid(1), kid(2))
		}
		return fmt.Sprintf("(%s ? %s : %s)", kid(0), kid(1), kid(2))
	case opDetour:
		by := [...]string{byOpaqueCall: "opaque", byInlineCall: "identity", byInteger: "(__UINTPTR_TYPE__)", byMemcpy: "copied"}
		return fmt.Sprintf("(($T *)%s(%s))", by[n.N], kid(0))
	case opIndex, opRow:
		if index := n.Kids[0]; index.Op == opConst {
			return fmt.Sprintf("%s[%d]", n.Var.Name, index.N&1)
		}
		return fmt.Sprintf("%s[%s & 1]", n.Var.Name, kid(0))
	case opField:
		return kid(0) + "." + layouts[w.Layout].fields[n.N]
	}
	panic(fmt.Sprintf("gen: op %d is no expression", n.Op))
}
