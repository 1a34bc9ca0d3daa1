package driver

import (
	"errors"

	"fullrestrict/internal/clang"
)

var errNoSanitizer = errors.New("this build has no restrict sanitizer")

// instrument takes the place of compile.Transform when u.Flags asks for one of
// our sanitizers. It gets the front half's IR of every C, C++ and IR input, at
// any -O level.
func (u *Unit) instrument(ir []byte) ([]byte, error) {
	return nil, errNoSanitizer
}

// runtimeArguments returns what a command that links needs after its own
// arguments, which are given, when one of our sanitizers is on.
func runtimeArguments(c *clang.Clang, args []string) ([]string, error) {
	return nil, errNoSanitizer
}
