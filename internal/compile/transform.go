package compile

import "bytes"

// Transform takes the front half's IR and returns the IR for the back half.
func Transform(name string, text []byte, opts Options) (out []byte, changed bool, err error) {
	return text, bytes.Contains(text, []byte("DW_TAG_restrict_type")), nil
}
