// Fuzz hunts for miscompiles.
//
//	go run ./internal/cmd/fuzz [flags] [restrict | csmith | gcc]
//
// "restrict" runs random restrict programs against their model. "csmith" and
// "gcc" compare with plain clang on Csmith's programs and GCC's execute tests.
// Each keeps a ledger, goes on where it stopped, and tries failed batches again.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"fullrestrict/internal/campaign"
	"fullrestrict/internal/differential"
	"fullrestrict/internal/gen"
	"fullrestrict/internal/harness"
)

var (
	binary  = flag.String("fullrestrict", "", harness.BinaryUsage)
	stock   = flag.Bool("stock", false, "test plain clang instead (restrict only; needs -flags)")
	clangs  = flag.String("clang", strings.Join(harness.Clangs, ","), "the clangs, with commas between")
	flags   = flag.String("flags", "", "build restrict programs with these `flags`, not random ones")
	first   = flag.Int("first", 0, "the first batch")
	batches = flag.Int("batches", 0, "stop after this many batches (default: never, or after all of GCC's tests)")
	limit   = flag.Duration("time", 10*time.Minute, "stop after this long, or 0 for never")
	out     = flag.String("o", "build/fuzz", "the `folder` for ledgers and findings")
)

func main() { harness.Main(run) }

func run() error {
	flag.Parse()
	debug.SetGCPercent(1000) // The model's heap is tiny and short-lived.
	toolchain, err := harness.Under(*binary, *stock)
	if err != nil {
		return err
	}
	kind := cmp.Or(flag.Arg(0), "restrict")
	c := campaign.Campaign{Dir: filepath.Join(*out, kind), First: *first, Limit: *limit, Log: os.Stdout}
	comparison := differential.Comparison{Toolchain: toolchain, Clangs: strings.Split(*clangs, ",")}
	count := math.MaxInt32
	switch kind {
	case "restrict":
		c.Batch = gen.Fuzzer{Toolchain: toolchain, Clangs: comparison.Clangs, Flags: *flags}.Batch
		if *flags != "" || *stock {
			// Other settings must not pass for batches of the usual campaign.
			c.Dir += strings.ReplaceAll(fmt.Sprint("-", toolchain(comparison.Clangs[0]).Name, *flags), " ", "")
		}
	case "csmith":
		c.Batch = comparison.Csmith
	case "gcc":
		tests, err := differential.TortureBatches()
		if err != nil {
			return err
		}
		count = len(tests)
		c.Batch = func(n int) (campaign.Result, error) { return comparison.Torture(tests, n) }
	default:
		return fmt.Errorf("no campaign is named %q; there are restrict, csmith and gcc", kind)
	}
	c.End = *first + cmp.Or(*batches, count)
	return c.Run()
}
