package gen

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A Subject is a program with the runs that are worth making.
type Subject struct {
	Seed uint64
	*Program
	Cases []Case // at least one keeps the rules; the last may be Invalid
}

// A Case is an input, and what the model makes of it.
type Case struct {
	Input
	Verdict
	Danger Danger
	Output string
}

const (
	searchTries = 10
	casesKept   = 6
)

// A Generator makes subjects. Its zero value is ready to use.
type Generator struct{ machine machine }

// New returns the subject for a seed. The seed also picks a danger, and
// programs are thrown away until one has an input with that danger.
func (g *Generator) New(seed uint64, cxx bool) Subject {
	r := rand.New(rand.NewPCG(seed, 0))
	wish := oneOf(r, Repeats, Repeats, Escapes, Shares)
	for {
		p := generate(r, cxx, wish)
		if cases := g.search(r, p, wish); cases != nil {
			return Subject{seed, p, cases}
		}
	}
}

// Judge runs the model.
func (g *Generator) Judge(p *Program, in Input) Case {
	c := Case{Input: in}
	result, defined := g.machine.run(p, in)
	if defined {
		c.Verdict = g.machine.verdict()
	}
	if c.Verdict == Valid || c.Verdict == Tolerated {
		c.Danger, c.Output = g.machine.danger(), g.machine.output(result)
	}
	return c
}

// search returns the most dangerous inputs that it finds and one invalid one,
// or nil if none has the wished danger.
func (g *Generator) search(r *rand.Rand, p *Program, wish Danger) []Case {
	var kept, invalid []Case
	found := false
	for try, after := 0, 0; ; try++ {
		// The first input has no overlaps, and a program that it breaks is seldom any use.
		if try == 1 && kept == nil && r.IntN(8) > 0 || try == searchTries && !found {
			return nil
		}
		if found {
			if after++; after > casesKept+2 {
				break
			}
		}
		in := randomInput(r, try > 0)
		if !found {
			in.Ints[0] = 2 + r.IntN(3) // Short loops show the danger at less cost.
		} else if r.IntN(3) > 0 {
			// Keep the overlaps that worked, and vary the loops and branches.
			in.Pointers, in.Rows = kept[0].Pointers, kept[0].Rows
		}
		switch c := g.Judge(p, in); c.Verdict {
		case Invalid:
			invalid = []Case{c}
		case Valid, Tolerated:
			found = found || c.Danger&wish != 0
			kept = append(kept, c)
			slices.SortStableFunc(kept, func(a, b Case) int {
				return cmp.Or(int(b.Danger&wish-a.Danger&wish), int(b.Danger-a.Danger), b.Ints[0]-a.Ints[0])
			})
		}
	}
	return append(kept[:min(len(kept), casesKept)], invalid...)
}

// randomInput gives each pointer a region of its own, and then if overlap is
// set moves some of them onto or beside others.
func randomInput(r *rand.Rand, overlap bool) Input {
	in := Input{
		Rows: [2]int{r.IntN(2), r.IntN(2)},
		Ints: [3]int{oneOf(r, 1, 2, 3, 4, 5, 6, 9, 10, 17, 33, 35, 40), r.IntN(4), r.IntN(4)},
	}
	for i := range in.Pointers {
		in.Pointers[i] = 16 + i*(arenaCells/inputCount-2)
	}
	if !overlap {
		return in
	}
	percent := oneOf(r, 25, 50, 80)
	for _, i := range r.Perm(inputCount) {
		if r.IntN(100) >= percent || i >= 3 && r.IntN(3) > 0 {
			continue
		}
		onto := in.Pointers[oneOf(r, r.IntN(3), r.IntN(3), r.IntN(inputCount))]
		if r.IntN(12) == 0 {
			onto = arenaCells + r.IntN(3)
		}
		if moved := onto + oneOf(r, 0, 0, 0, 1, 1, -1, -1, 2, -2, 4); (moved >= arenaCells) == (onto >= arenaCells) && moved >= 0 {
			in.Pointers[i] = moved
		}
	}
	return in
}
