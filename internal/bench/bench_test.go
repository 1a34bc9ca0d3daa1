package bench

import (
	"regexp"
	"strings"
	"testing"

	"fullrestrict/internal/harness"
)

func newBench(t *testing.T, only string) (*Bench, *strings.Builder) {
	t.Helper()
	root, err := harness.Root()
	if err != nil {
		t.Fatal(err)
	}
	binary, err := harness.Binary("")
	if err != nil {
		t.Fatal(err)
	}
	out := new(strings.Builder)
	return &Bench{
		Root: root, Binary: binary, Scratch: t.TempDir(),
		Ours: harness.Product(binary, harness.Newest), Clang: harness.Stock(harness.Newest),
		Flags: []string{"-O2"}, Only: regexp.MustCompile(only), Each: true, Rounds: 1, Out: out,
	}, out
}

func TestKernelsAgreeWithClang(t *testing.T) {
	b, out := newBench(t, "^(pixels|writer|solver)$")
	if err := kernels(b); err != nil {
		t.Fatal(err)
	}
	if err := moreKernels(b); err != nil {
		t.Fatal(err)
	}
	for _, row := range append([]string{"  pixels", "writer", "solver", "geometric mean"}, Forms...) {
		if !regexp.MustCompile(`(?m)^` + row + ` +\d+\.\d\d +\d+\.\d\d$`).MatchString(out.String()) {
			t.Errorf("no row for %q in\n%s", row, out)
		}
	}
}

func TestWrongChecksumFails(t *testing.T) {
	b, _ := newBench(t, "^helper_element$")
	b.Ours = harness.Compiler{Name: "wrong", C: []string{harness.Newest, "-Dfloat=double"}}
	if err := moreKernels(b); err == nil || !strings.Contains(err.Error(), "checksums differ") {
		t.Errorf("got %v, want differing checksums", err)
	}
}
