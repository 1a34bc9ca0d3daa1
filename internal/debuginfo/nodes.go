package debuginfo

import (
	"bytes"
	"slices"
	"strings"
)

var emissionKinds = map[Level]string{Locations: "NoDebug", Directives: "DebugDirectivesOnly", LineTables: "LineTablesOnly"}

// metadata returns the definition of a node, cut down to the level.
func (r *reducer) metadata(line []byte) []byte {
	switch body := definition(line); {
	case r.level == None && hasPrefix(body, "!{"):
		return rewrite(line, "{", "}", func(operands []string) []string {
			return slices.DeleteFunc(operands, r.isDebugOperand)
		})
	case r.level != None && hasPrefix(body, "!DICompileUnit("):
		return rewrite(line, "(", ")", r.compileUnit)
	case r.level != None && hasPrefix(body, "!DISubprogram("):
		return rewrite(line, "(", ")", r.subprogram)
	}
	return line
}

// isDebugOperand is true of a loop's source range and of the module flag that
// announces debug info.
func (r *reducer) isDebugOperand(operand string) bool {
	body := []byte(operand)
	if id, end := number(body, 1); hasPrefix(body, "!") && end > 1 && r.nodes[id] != nil {
		body = definition(r.nodes[id].line)
	}
	return hasPrefix(body, "!DILocation(") || hasPrefix(body, `!{i32 2, !"Debug Info Version"`)
}

func (r *reducer) compileUnit(fields []string) []string {
	fields = without(fields, "emissionKind", "enums", "retainedTypes", "globals", "imports")
	return append(fields, "emissionKind: "+emissionKinds[r.level])
}

func (r *reducer) subprogram(fields []string) []string {
	fields = without(fields, "scope", "type", "declaration", "retainedNodes", "templateParams",
		"containingType", "virtualIndex", "thisAdjustment", "thrownTypes", "annotations")
	if r.level == Locations {
		fields = without(fields, "flags") // they ask for call-site entries
	} else if !r.forProfiling(field(fields, "unit")) {
		fields = without(fields, "linkageName")
	}
	if file := field(fields, "file"); file != "" {
		fields = append(fields, "scope: "+file)
	}
	return append(fields, "type: !DISubroutineType(types: !{})")
}

// forProfiling reports whether a unit was built with -fdebug-info-for-profiling.
func (r *reducer) forProfiling(unit string) bool {
	id, _ := number([]byte(unit), 1)
	return r.nodes[id] != nil && bytes.Contains(r.nodes[id].line, []byte("debugInfoForProfiling: true"))
}

// definition returns what follows "!N = " and "distinct".
func definition(line []byte) []byte {
	_, body, _ := bytes.Cut(line, []byte(" = "))
	return bytes.TrimPrefix(body, []byte("distinct "))
}

// rewrite passes the comma-separated list between the outermost brackets
// through edit.
func rewrite(line []byte, opening, closing string, edit func([]string) []string) []byte {
	text := string(line)
	start, end := strings.Index(text, opening)+1, strings.LastIndex(text, closing)
	if end < start {
		return line
	}
	var items []string
	depth, quoted, from := 0, false, start
	for i := start; i <= end; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case i == end || c == ',' && depth == 0:
			items = append(items, strings.TrimSpace(text[from:i]))
			from = i + 1
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		}
	}
	return []byte(text[:start] + strings.Join(edit(items), ", ") + text[end:])
}

func without(fields []string, names ...string) []string {
	return slices.DeleteFunc(fields, func(f string) bool {
		name, _, _ := strings.Cut(f, ":")
		return slices.Contains(names, name)
	})
}

func field(fields []string, name string) string {
	for _, f := range fields {
		if value, ok := strings.CutPrefix(f, name+": "); ok {
			return value
		}
	}
	return ""
}
