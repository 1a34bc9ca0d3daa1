package pass_test

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fullrestrict/internal/clang/clangtest"
	"fullrestrict/internal/harness"
	"fullrestrict/internal/litmus"
	"fullrestrict/pass"
)

var (
	orderSeed  = flag.Uint64("order-seed", 0, "picks the orders of passes that TestAnyOrder tries")
	orderEvery = flag.Int("order-every", 8, "TestAnyOrder runs one in this many litmus programs")
)

// A user of opt may run passes in any order, and save the text between them. Valid programs must still be right.
func TestAnyOrder(t *testing.T) {
	programs, err := litmus.Load("../testdata/litmus")
	if err != nil {
		t.Fatal(err)
	}
	clangs := clangtest.All(t)
	steps := strings.Fields("annotate sroa sroa simplify parameters inline inline connect-decl convert convert unroll forward")
	for i, p := range programs {
		if p.Folder == "invalid" || i%*orderEvery != 0 {
			continue
		}
		t.Run(p.Name(), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(*orderSeed, uint64(i)))
			c, order := clangs[r.IntN(len(clangs))], []string{"annotate"}
			if p.Folder == "parameters" { // clang's noalias is wrong in these, and other passes take it at its word
				order = append(order, "sroa", "parameters")
			}
			for range 2 + r.IntN(5) {
				order = append(order, steps[r.IntN(len(steps))])
			}
			t.Log(c.Version, order)
			flags := []string{"-DNO_PROOF", "-I../testdata/litmus", p.Path}
			if filepath.Ext(p.Path) == ".cpp" {
				flags = append(flags, "-std=c++17")
			}
			text := frontEnd(t, c, flags...)
			for _, step := range append(order, pass.Default) {
				text = transform(t, p.Name(), text, []string{step}, pass.Options{}).String()
			}
			program := filepath.Join(t.TempDir(), "program")
			for _, command := range []harness.Command{
				{Args: append(c.Command(true), "-O2", "-pthread", "-x", "ir", "-", "-o", program), Stdin: text},
				{Args: []string{program}, Limit: time.Minute},
			} {
				if _, err := command.Succeed(); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
