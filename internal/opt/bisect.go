package opt

import (
	"errors"
	"fmt"

	"fullrestrict/ir"
)

// Bisect finds the fact whose use first makes a module's output bad, and describes it.
// It calls good on each output that it tries, the last time on the first bad one.
func (j Job) Bisect(m *ir.Module, good func(text []byte) (bool, error)) (string, error) {
	try := func(limit int) (r Result, ok bool, err error) {
		fresh, err := ir.ParseString(m.Name, m.Source())
		if j.MaxFacts = limit; err == nil {
			r, err = j.Run(fresh)
		}
		if err == nil {
			ok, err = good(r.Text)
		}
		if err == nil {
			fmt.Fprintf(j.Log, "bisect: --max-facts=%d is %s\n", r.Facts, map[bool]string{true: "good", false: "bad"}[ok])
		}
		return r, ok, err
	}
	all, ok, err := try(j.MaxFacts)
	if err != nil {
		return "", err
	} else if ok {
		return "", errors.New("the test passes with every fact, so there is nothing to find")
	}
	low, high := -1, all.Facts // good, bad
	for high-low > 1 {
		middle := low + (high-low)/2
		if _, ok, err = try(middle); err != nil {
			return "", err
		} else if ok {
			low = middle
		} else {
			high = middle
		}
	}
	if high == 0 {
		return "", errors.New("the test fails without any fact: check it on the input itself, then with fewer --passes")
	}
	first, ok, err := try(high)
	if err == nil && ok {
		err = errors.New("the test gave two answers for one output")
	}
	return first.last, err
}
