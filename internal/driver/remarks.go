package driver

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"fullrestrict/internal/diagnostic"
)

// renderRemarks picks the remarks out of the back half's diagnostics, and puts
// them in the form that clang uses when it has the source: the place first, then
// the line with a caret. others is set if there were other diagnostics.
func (u *Unit) renderRemarks(stderr []byte) (remarks []byte, others bool) {
	var out bytes.Buffer
	printer := u.printer()
	previous, inRemark := "", false
	for line := range strings.Lines(string(stderr)) {
		text, ok := strings.CutPrefix(line, "remark: ")
		if !ok {
			if inRemark { // it goes on to the line that names its option
				out.WriteString(line)
				inRemark = !strings.HasSuffix(line, "]\n")
			} else {
				others = true
			}
			continue
		}
		inRemark = !strings.HasSuffix(line, "]\n")
		place, message, _ := strings.Cut(text, ": ")
		file, row, column := splitPlace(place)
		if row == 0 {
			out.WriteString(line)
			continue
		}
		format := "%s:%d:%d: remark: %s\n"
		if u.job.has("-fcolor-diagnostics") {
			format = "\x1b[1m%s:%d:%d: \x1b[0m\x1b[0;1;34mremark: \x1b[0m\x1b[1m%s\x1b[0m\n"
		}
		fmt.Fprintf(&out, format, file, row, column, strings.TrimSuffix(message, "\n"))
		if place != previous && !inRemark {
			previous = place
			printer.Excerpt(&out, diagnostic.Place{File: u.work.resolve(file), Line: row, Column: column})
		}
	}
	return out.Bytes(), others
}

// splitPlace reads FILE:LINE:COLUMN. The row is 0 if there is none.
func splitPlace(place string) (file string, row, column int) {
	parts := strings.Split(place, ":")
	if len(parts) < 3 {
		return "", 0, 0
	}
	row, _ = strconv.Atoi(parts[len(parts)-2])
	column, _ = strconv.Atoi(parts[len(parts)-1])
	return strings.Join(parts[:len(parts)-2], ":"), max(row, 0), max(column, 1)
}

// mergeRemarks puts remarks after the other diagnostics, but before their count.
func mergeRemarks(diagnostics, remarks []byte) []byte {
	count := len(diagnostics)
	if bytes.HasSuffix(diagnostics, []byte(" generated.\n")) {
		count = bytes.LastIndexByte(diagnostics[:count-1], '\n') + 1
	}
	return bytes.Join([][]byte{diagnostics[:count], remarks, diagnostics[count:]}, nil)
}
