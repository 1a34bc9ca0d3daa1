package driver

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"fullrestrict/internal/compile"
	"fullrestrict/internal/sanitize"
)

// instrument takes the place of compile.Transform when u.Flags asks for one of
// our sanitizers. It gets the front half's IR of every C, C++ and IR input, at
// any -O level.
func (u *Unit) instrument(ir []byte) ([]byte, error) {
	options := u.Options()
	switch {
	case u.job.language() == "ir":
		return sanitize.Scopes(u.Source(), u.asWritten(ir), false)
	case u.Flags.SanitizeRestrict: // it covers every fact, and leaves none to check
		return sanitize.Restrict(u.Source(), ir, options.Types)
	case u.Optimises() && !u.Flags.Off:
		options.Check = true
		out, changed, err := compile.Transform(u.Source(), ir, options)
		if err != nil {
			return nil, err
		}
		if changed {
			ir = out
		}
	}
	return sanitize.Scopes(u.Source(), ir, true)
}

// asWritten returns an IR input in the user's own text, whose lines the reports
// name. For bitcode it returns printed, which is the front half's output.
func (u *Unit) asWritten(printed []byte) []byte {
	text, err := u.text()
	if err != nil || !utf8.Valid(text) {
		return printed
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	for line := range bytes.Lines(printed) {
		if setting, _, _ := bytes.Cut(line, []byte("=")); bytes.HasPrefix(line, []byte("target ")) && !bytes.Contains(text, setting) {
			text = slices.Concat(bytes.TrimSpace(line), []byte(" "), text) // which moves no line
		}
	}
	return text
}

// withLifetimes makes a front half mark the ends of blocks at -O0 too, if they are checked.
func (u *Unit) withLifetimes(j job) job {
	if !u.Flags.SanitizeRestrict {
		return j
	}
	return j.with("-fsanitize-address-use-after-scope")
}
