package compile

import (
	"fmt"

	"fullrestrict/ir"
	"fullrestrict/pass"
)

// Transform takes the front half's IR and returns the IR for the back half,
// verified and with all its debug info. If nothing was gained it reports no
// change, and returns the text as it is.
func Transform(name string, text []byte, opts Options) (out []byte, changed bool, err error) {
	defer func() {
		if r := recover(); r != nil {
			out, changed, err = nil, false, fmt.Errorf("internal error: %v", r)
		}
	}()
	m, err := ir.Parse(name, text)
	if err != nil {
		return nil, false, err
	}
	names := []string{pass.Default}
	if opts.Dialect {
		if names = []string{"annotate"}; opts.NoNoaliasArguments {
			names = append(names, "parameters")
		}
	}
	changed, err = pass.Run(m, names, opts.Passes())
	if err != nil || !changed {
		return text, false, err
	}
	return m.Bytes(), true, nil
}

// Passes returns the options for the pipeline.
func (o Options) Passes() pass.Options {
	return pass.Options{LTO: o.LTO, Size: o.Size, NoNoaliasArguments: o.NoNoaliasArguments, Force: o.Force, Check: o.Check, Fault: pass.Fault(o.Fault), Types: o.Types}
}
