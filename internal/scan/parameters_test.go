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
		{"void f(int *restrict p) { int *q = p; memcpy(p, q + 1, 1); }", false, false},
		{"void f(int *restrict p) { int *&q = p; q = 0; }", false, true},
		{"static " + add + "int main(void) { int x[2]; for (int i = 0; i < 2; i++) { x[i] = 0; } add(x, x + 1, 1); while (*x) --*x; }", false, false},
		{add + "void g(int *x) { while (*x) --*x; if (x) { switch (*x) { case 1: (void)add(x, x, 0); } } }\nvoid h(int *x) { g(x); g(x); }", false, false},
		{"void add(int *restrict, const int *restrict, int);\nvoid g(int *x) { if (!x) ; else add(x, x, 0); }\n" + add, false, false},
		{add + "void g(int *x) {\n#if A\nfor (;;) h();\n#endif\nadd(x, x, 0); }", false, false},

		{add + "void g(int *x) { do { h(); add(x, x, 0); } while (*x); }", true, true},
		{add + "void g(int *x) { do h(); while (add(x, x, 0), 1); }", true, true},
		{add + "void g(int *x) { for (;;) if (*x) { h(); } else add(x, x, 0); }", true, true},
		{add + "void g(int *x) { for (;;) s = (struct s){1}, add(x, x, 0); }", true, true},
		{add + "void g(int *x) { again: add(x, x, 0); goto again; }", true, true},
		{add + "#define AGAIN goto again\nvoid g(int *x) { again: add(x, x, 0); AGAIN; }", true, true},
		{add + "#define EVER for (;;)\nvoid g(int *x) { EVER add(x, x, 0); }", true, true},
		{add + "#define ELSE else\nvoid g(int *x) { for (;;) if (*x) h(); ELSE add(x, x, 0); }", true, true},
		{add + "#define EVER(s) while (1) s\nvoid g(int *x) { EVER(add(x, x, 0)); }", true, true},
		{add + "#define CALL add(x, x, 0)\nvoid g(int *x) { for (;;) CALL; }", true, true},
		{add + "#define ID(s) s\nvoid g(int *x) { if (x) ID(for (;;)) add(x, x, 0); }", true, true},
		{add + "void g(int *x) { LIST_FOREACH(v, &list, next) if (v) h(); else add(x, x, 0); }", true, true},
		{add + "void g(int *x) {\n#if A\nfor (;;)\n#else\nh();\n#endif\nadd(x, x, 0); }", true, true},
		{add + "void g(int *x) { each([&](int) noexcept(true) { add(x, x, 0); }); }", true, true},
		{add + "void g(int *x) { h(); add(x, x, 0); }\nvoid k(int *x) { for (;;) g(x); }", true, true},
		{add + "void g(int *x) { add(x, x, 0); }\nvoid k(void) { h(g); }", true, true},
		{add + "void g(int *x) { add(x, x, 0); k(x); }\nvoid k(int *x) { g(x); }", true, true},
		{add + "static inline void g(int *x) { for (;;) add(x, x, 0); }\nvoid k(int *x) { g(x); }", true, true},
		{"static inline void g(int *restrict x) { for (;;) add(x, x, 0); }\nvoid k(int *x) { g(x); }\n" + add, true, true},
		{"static inline void g(int *x) { int *restrict p = x; }\nvoid g(int *);\nvoid k(int *x) { g(x); }", true, true},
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

func TestMethods(t *testing.T) {
	const (
		class  = "class F { public: F(); void run(int *__restrict p); int other(); };\n"
		run    = "void F::run(int *__restrict p) { *p = 0; }\n"
		inline = "struct G { int other(); void run(int *q) { int *__restrict p = q; } };\n"
	)
	for text, want := range map[string]bool{
		class + run + "int F::other() { return 1; }":      false,
		class + run + "void g(F &f) { f.run(0); }":        false,
		inline + "int g(G &g) { return g.other(); } G h;": false,

		class + run + "void g(F &f) { for (;;) f.run(0); }":                             true,
		class + run + "int F::other() { for (;;) run(0); }":                             true,
		class + run + "auto m = &F::run;":                                               true,
		class + "F::F(int *__restrict p) { *p = 0; }":                                   true,
		class + "void F::run(int *q) { int *__restrict p = q; }":                        true,
		"struct F { virtual void run(int *); };\n" + run:                                true,
		inline + "void g(G &g) { g.run(0); }":                                           true,
		"struct B { virtual void run(int *); }; struct G : B" + inline[8:] + "G g;":     true,
		"template <class T> " + inline + "template struct G<int>;":                      true,
		"struct G { G() { run(0); }" + inline[10:] + "G g;":                             true,
		"struct G { ~G() { run(0); }" + inline[10:] + "G g;":                            true,
		"struct G { int n = run(0);" + inline[10:] + "G g;":                             true,
		"struct G { void operator()() { run(0); }" + inline[10:] + "G g;":               true,
		"struct G { void all() { run(0); }" + inline[10:] + "void g(G &g) { g.all(); }": true,
		"struct G { int *__restrict (*f)(int); }; G g;":                                 true,
	} {
		if got := File(Request{Source: "main.cpp", Text: []byte(text), CXX: true, Isolated: true}).Matters; got != want {
			t.Errorf("matters = %v in\n%s", got, text)
		}
	}
}
