package alias_test

import (
	"strings"
	"testing"

	"fullrestrict/alias"
	"fullrestrict/internal/filetest"
	"fullrestrict/ir"
)

func load(t testing.TB, name, text string) *ir.Module {
	t.Helper()
	m, err := ir.ParseString(name, text)
	if err == nil {
		err = m.Load()
	}
	if err == nil {
		err = m.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// In each function of testdata, one access has the comment "this". The comment
// on any other instruction is its answer against that one.
func TestAnswers(t *testing.T) {
	for path, text := range filetest.Files(t, "testdata/*.ll") {
		m := load(t, path, text)
		comment := func(v *ir.Value) string {
			_, text, _ := strings.Cut(m.ErrorAt(v.Pos, "").Source, " ; ")
			return text
		}
		for _, f := range m.Funcs {
			if !f.Defined() {
				continue
			}
			a := alias.New(f)
			var this alias.Access
			for v := range f.Instrs() {
				if comment(v) == "this" {
					this = a.Touches(v)[0]
				}
			}
			for v := range f.Instrs() {
				if want := comment(v); want != "" && want != "this" {
					if got, why := answer(a, this, v); got != want {
						t.Errorf("%v: %v", m.ErrorAt(v.Pos, "got "+got+", want "+want), why)
					}
				}
			}
		}
	}
}

func answer(a *alias.Analysis, x alias.Access, v *ir.Value) (string, alias.Reason) {
	if v.Op.IsCall() {
		effect, why := a.Affects(v, false, x)
		return effect.String(), why.Reason
	}
	y := a.Touches(v)[0]
	plain, cautious := a.Alias(x, y), a.Apart(x, y)
	switch {
	case a.Alias(y, x).Result != plain.Result || a.Apart(y, x).Result != cautious.Result:
		return "an answer that depends on the order", plain.Reason
	case plain.Result != cautious.Result:
		return plain.Result.String() + ", but " + cautious.Result.String() + " for passes", cautious.Reason
	}
	return plain.Result.String(), plain.Reason
}
