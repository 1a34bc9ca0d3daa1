package bench

import (
	"fmt"
	"slices"
	"strings"

	"fullrestrict/internal/harness"
)

// explaining times fullrestrict explain and -Wrestrict, on one file and on a project.
func explaining(b *Bench) error {
	// Each unit has a loop that gains and one that gets advice, so all three of a report's builds are needed.
	const unit = `struct s%[1]d { char *restrict to, *restrict from; int n; };
void gains%[1]d(struct s%[1]d *s) { for (int i = 0; i < s->n; i++) s->to[i] = s->from[i] + %[1]d; }
void held%[1]d(float *a, float *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i] * %[1]d; }
`
	rows := [][]string{{"", "clang -O2 -c", "explain", "explain --html", "cc -O2 -c", "cc -O2 -c -Wrestrict"}}
	for _, size := range []struct{ files, units int }{{1, 1}, {1, 50}, {1, 500}, {20, 10}} {
		files := map[string]string{}
		var names, commands []string
		for i := range size.files {
			name := fmt.Sprint(i, ".c")
			for j := range size.units {
				files[name] += fmt.Sprintf(unit, j+2)
			}
			names = append(names, name)
			commands = append(commands, fmt.Sprintf(`{"directory": ".", "file": %q, "command": "cc -O2 -c %[1]s"}`, name))
		}
		files["compile_commands.json"] = "[" + strings.Join(commands, ",") + "]"
		if err := harness.WriteFiles(b.Scratch, files); err != nil {
			return err
		}
		compile, explain := slices.Concat([]string{"-O2", "-c"}, names), []string{b.Binary, "explain", "-p", "."}
		calls := [][]string{
			slices.Concat(b.Clang.C, compile), explain, slices.Concat(explain, []string{"--html"}),
			slices.Concat(b.Ours.C, compile), slices.Concat(b.Ours.C, compile, []string{"-Wrestrict"}),
		}
		best, err := b.Best(len(calls), func(i int) (float64, error) {
			outcome, err := harness.Command{Args: calls[i], Dir: b.Scratch, Env: b.Ours.Env}.Succeed()
			return outcome.CPU.Seconds(), err
		})
		if err != nil {
			return err
		}
		row := []string{fmt.Sprintf("%d x %d loops", size.files, 2*size.units)}
		for _, seconds := range best {
			row = append(row, fmt.Sprintf("%s (%.1fx)", Number(seconds), seconds/best[0]))
		}
		rows = append(rows, row)
	}
	return b.Table(rows)
}
