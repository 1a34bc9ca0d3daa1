package scan

import "testing"

func TestParametersAlone(t *testing.T) {
	const add = "void add(int *restrict a, const int *restrict b, int n) { for (int i = 0; i < n; i++) a[i] += *b++; }\n"
	for _, test := range []struct {
		text       string
		inC, inCXX bool // whether it matters
	}{
		{add, false, false},
		{"void add(int *, const int *, int);\n" + add + "int other(void) { return 1; }", false, true}, // in C++ that may define an object
		{"#define R __restrict\nvoid f(S *R const s, int p[restrict]) { s->n = p[0]; p += 2; if (p == 0) *p = 1; }", false, false},
		{"void f(int *restrict p) { if (p) g(1, p); }", false, true},

		{add + "void g(int *x) { for (;;) add(x, x, 1); }", true, true},
		{"void g(int *restrict x) { for (;;) add(x, x + 1, 1); }\n" + add, true, true},
		{add + "void (*table[])() = {add};", true, true},
		{add + "void other(int *, int *, int) __attribute__((alias(\"add\")));", true, true},
		{"void f(int *restrict p, int n) { if (n) f(p + 1, n - 1); }", true, true},
		{"void f(int *restrict p, int *q) { p = q; }", true, true},
		{"void f(int *restrict p, int *q) { (p) = q; }", true, true},
		{"void f(int *restrict p, int *q) { if (q) (p) = q; }", true, true},
		{"void f(int *restrict p) { g(&p); }", true, true},
		{"void f(int *restrict p) { g(&(p)); }", true, true},
		{"void f(int *restrict p) { __asm__(\"\" : \"+r\"(p)); }", true, true},
		{"#define SET(x, y) x = y\nvoid f(int *restrict p, int *q) { SET(p, q); }", true, true},
		{"#define RESET p = 0\nvoid f(int *restrict p) { RESET; }", true, true},
		{"void f(int *restrict p) { int *restrict q = p + 1; }", true, true},
		{"void f(int *restrict *pp) { **pp = 0; }", true, true},
		{"typedef int *restrict rp; void f(rp p) { *p = 0; }", true, true},
		{"struct s { int *restrict m; }; void f(struct s *restrict s) { *s->m = 0; }", true, true},
	} {
		for cxx, want := range map[bool]bool{false: test.inC, true: test.inCXX} {
			request := Request{Source: "main.c", Text: []byte(test.text), CXX: cxx, Isolated: true}
			if got := File(request).Matters; got != want {
				t.Errorf("C++: %v: matters = %v in\n%s", cxx, got, test.text)
			}
			if request.Isolated = false; !File(request).Matters {
				t.Errorf("C++: %v: missed, where another file may inline it, in\n%s", cxx, test.text)
			}
		}
	}
}

func TestPromising(t *testing.T) {
	for text, want := range map[string]bool{
		local: true,
		"#define R restrict\nstruct s { int *R p; }; void f(struct s *s) { *s->p = 0; }": true,
		"static void f(int *restrict p) { *p = 0; } void g(int *a) { f(a); }":            false,
	} {
		if got := scanText(t, text, false); !got.Matters || got.Promising != want {
			t.Errorf("got %+v for\n%s", got, text)
		}
	}
}
