package bench

import (
	"fmt"
	"path/filepath"

	"fullrestrict/internal/corpus"
	"fullrestrict/internal/harness"
)

// programs builds each real program with each compiler, one job at a time,
// and times its workload. The builds must compute the same.
func programs(b *Bench) error {
	rows := [][]string{{"", "build", b.Clang.Name, "ratio", "when busy", "run", b.Clang.Name, "ratio"}}
	for _, recipe := range corpus.Recipes {
		if !b.Only.MatchString(recipe.Name) {
			continue
		}
		var builds [3]*corpus.Build
		compilers := []harness.Compiler{b.Ours, b.Clang, b.busy()}
		made, err := b.Best(len(compilers), func(i int) (_ float64, err error) {
			if builds[i], err = recipe.Build(compilers[i], "", filepath.Join(b.Scratch, fmt.Sprint(i))); err != nil {
				return 0, err
			}
			return builds[i].Made.Wall.Seconds(), nil
		})
		if err != nil {
			return err
		}
		runs, err := b.Best(2, func(i int) (float64, error) {
			out, err := builds[i].Shell(recipe.Workload)
			return out.CPU.Seconds(), err
		})
		if err != nil {
			return err
		}
		var results [2]harness.Outcome
		for i, build := range builds[:2] {
			if results[i], err = build.Shell(recipe.Result); err != nil {
				return err
			}
		}
		if results[0].Stdout != results[1].Stdout {
			return fmt.Errorf("%s computes\n%sbut built by clang\n%s", recipe.Name, results[0].Stdout, results[1].Stdout)
		}
		rows = append(rows, []string{
			recipe.Name,
			Number(made[0]), Number(made[1]), Number(made[0] / made[1]), Number(made[2] / made[1]),
			Number(runs[0]), Number(runs[1]), Number(runs[0] / runs[1]),
		})
	}
	return b.Table(rows)
}
