package pass

import (
	"runtime/debug"

	"fullrestrict/ir"
)

// A Crash is a fault in a pass itself. The module is then in no state to be used.
type Crash struct {
	Pass  string
	Func  *ir.Func // nil if no function was at hand
	Cause string
	Stack string
}

func (c *Crash) Error() string {
	where := ""
	if c.Func != nil {
		where = " in @" + c.Func.Name
	}
	return "the " + c.Pass + " pass failed" + where + ": " + c.Cause
}

func stack() string { return string(debug.Stack()) }
