package pass

import (
	"slices"
	"testing"
)

func TestOrder(t *testing.T) {
	for _, rule := range order {
		if i, j := slices.Index(pipeline, rule.before), slices.Index(pipeline, rule.after); i < 0 || j <= i {
			t.Errorf("%s must run before %s: %s", rule.before, rule.after, rule.why)
		}
	}
}
