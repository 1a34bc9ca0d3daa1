package scan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// scanText scans text, in which a line "-- name --" starts another file. The
// directory inc is searched as by -I, and std and c++/12 as clang's own.
func scanText(t testing.TB, text string, cxx bool, defines ...string) Verdict {
	dir, name := t.TempDir(), "main.c"
	files := map[string]string{}
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] == "--" && fields[2] == "--" {
			name = fields[1]
		} else {
			files[name] += line
		}
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return File(Request{Source: dir + "/main.c", CXX: cxx, Defines: defines, Search: []Directory{
		{Path: dir + "/quoted", QuoteOnly: true}, {Path: dir + "/inc"},
		{Path: dir + "/c++/12", Standard: true}, {Path: dir + "/std", Standard: true}}})
}

const (
	local    = "void k(int *a) { int *restrict p = a; *p = 0; }\n"
	useH     = "#include \"h.h\"\n"
	inH      = "\n-- h.h --\n"
	valarray = "\n-- c++/12/bits/stdc++.h --\n#include <valarray>\n-- c++/12/valarray --\n" + local
)

func TestMatters(t *testing.T) {
	for name, text := range map[string]string{
		"local":                    local,
		"parameter":                "void f(int *__restrict p) { *p = 0; }",
		"array parameter":          "void f(int p[restrict]) { *p = 0; }",
		"old-style definition":     "void f(p) int *restrict p; { *p = 0; }",
		"attribute before body":    "void f(int *restrict p) __attribute__((cold)) { *p = 0; }",
		"body in a macro":          "#define BODY { *p = 0; }\nvoid f(int *restrict p) BODY;",
		"body in an argument":      "#define ID(x) x\nvoid f(int *restrict p) ID({ *p = 0; });",
		"looks like a prototype":   "#define DEF(x) void f(x) { *p = 0; }\nDEF(int *restrict p);",
		"for loop":                 "void f(int *a) { for (int *restrict p = a; *p; p++); }",
		"pointer to array":         "void f(int (*a)[2]) { typedef int T; T (*restrict p)[2]; p = a; }",
		"inner level, called":      "void g(int *restrict *p); void f(void) { g(0); }",
		"qualifier macro":          "#define R __restrict__\n#define Q R\nvoid f(int *a) { int *Q p = a; }",
		"function-like macro":      "#define PTR(T) T *restrict\nvoid f(int *a) { PTR(int) p = a; }",
		"typedef":                  useH + "void f(rp p) { *p = 0; }" + inH + "typedef int *restrict rp;",
		"typedef of a typedef":     useH + "void f(b p) {}" + inH + "typedef a b; typedef int *restrict a;",
		"second declarator":        useH + "void f(b p) {}" + inH + "typedef int a, *restrict b;",
		"parenthesised name":       useH + "void f(b p) {}" + inH + "typedef int *restrict a; typedef a (b);",
		"member":                   useH + "void f(struct s *s) { *s->p = 0; }" + inH + "struct s { int n, *restrict p; };",
		"member of a typedef":      useH + "void f(S *s) { *s->i.q = 0; }" + inH + "typedef int *restrict rp; typedef struct { struct { rp q; } i; } S;",
		"member through a macro":   useH + "void f(S *s) { GET(s) = 0; }" + inH + "typedef struct { int *restrict p; } S;\n#define GET(s) *s->p",
		"members from a macro":     useH + "void f(S *s) { *s->p = 0; }" + inH + "#define FIELDS int *restrict p;\ntypedef struct { FIELDS int n; } S;",
		"extern":                   useH + "void f(void) { *g = 0; }" + inH + "extern int *restrict g;",
		"used inline":              useH + "void f(void) { k(0); }" + inH + "static inline " + local,
		"used through another":     useH + "void f(void) { j(); }" + inH + "static inline " + local + "static void j(void) { k(0); }",
		"used by address":          useH + "void (*fp)(int *) = k;" + inH + "static inline " + local,
		"used under its real name": useH + "void f(void) { real(0); }" + inH + "#define k real\nstatic inline " + local,
		"used by a pasted name":    useH + "#define CALL(n) n##_c(0)\nvoid f(void) { CALL(k); }" + inH + "static void k_c(int *restrict p) {}",
		"constructor":              useH + inH + "__attribute__((constructor)) static " + local,
		"attribute used":           useH + inH + "#define KEEP __attribute__((used))\nKEEP static " + local,
		"static only sometimes":    useH + inH + "#if A\n#define S static\n#else\n#define S\n#endif\nS " + local,
		"static defined away":      useH + inH + "#define static\nstatic " + local,
		"pasted keyword":           "#define CAT(a, b) a##b\nvoid f(int *CAT(res, trict) p) {}",
		"pasted through macros":    "#define C(a, b) a##b\n#define D(a, b) C(a, b)\n#define A __re\n#define B strict\nvoid f(int *D(A, B) p) {}",
		"spliced keyword":          "void f(int *res\\\ntri\\ \r\nct p) {}",
		"after a false comment":    "char *s = \"/*\";\n" + local + "/* */",
		"after a quote character":  "char c = '\"'; " + local,
		"after a raw string":       "char *s = R\"x(\n/*\")x\";\n" + local + "/* */",
		"after a digit separator":  "int n = 1'000; " + local,
		"after a stray quote":      "#if 0\ndon't\n#endif\n" + local,
		"byte-order mark, CRLF":    "\ufeff#include \"h.h\"\r\n" + inH + local,
		"odd directive":            "/* */ # /* \n */ include /**/ <a//b.h>\n-- inc/a/b.h --\n" + local,
		"digraph":                  "%:include \"h.h\"\n" + inH + local,
		"relative to the header":   "#include <lib/a.h>\n-- inc/lib/a.h --\n#include \"b.h\"\n-- inc/lib/b.h --\n" + local,
		"quote directory":          useH + "-- quoted/h.h --\n" + local,
		"system library":           "#include <blas.h>\n-- std/blas.h --\n" + local,
		"include_next":             "#include <a.h>\n-- inc/a.h --\n#include_next <a.h>\n-- std/a.h --\n" + local,
		"own stdio.h":              "#include <stdio.h>\n-- inc/stdio.h --\n" + local,
		"beside Boost's includes":  "#include <boost/a.h>\n-- std/boost/a.h --\n#include ITERATE()\n#include \"b.h\"\n-- std/boost/b.h --\n" + local,
		"include by macro":         "#include \"a.h\"\n#include H\n-- a.h --\n#define H G\n#define G \"h.h\"" + inH + local,
		"computed include":         "#define S(x) #x\n#include S(h.h)\n" + inH + "int n;",
		"included in a function":   useH + "void f(void) {\n#include \"body.h\"\n}\n-- body.h --\n#include \"call.h\"\n-- call.h --\nk(0);" + inH + "static " + local,
		"braces in branches":       useH + "#if A\nvoid f(void) {\n#else\nvoid f(int n) {\n#endif\nk(0); }" + inH + "static " + local,
		"braces in macros":         useH + "#define BEGIN void f(void) {\n#define END }\nBEGIN int n; k(0); END" + inH + "static " + local,
		"user's inline in a .i":    "# 1 \"a.c\"\nvoid f(int *__restrict __p) {}",
	} {
		for _, cxx := range []bool{false, true} {
			if !scanText(t, text, cxx).Matters {
				t.Errorf("%s (C++: %v): missed in\n%s", name, cxx, text)
			}
		}
	}
	if !scanText(t, useH+inH+"inline "+local, false).Matters {
		t.Error("missed an inline function that C may emit")
	}
	if !scanText(t, "void f(int *R p) {}", false, "R=restrict").Matters {
		t.Error("missed a restrict in -D")
	}
}

func TestMattersInCXX(t *testing.T) {
	const view = "template <class T> struct View { T *__restrict p; T &operator[](int i) { return p[i]; } };\n"
	for name, text := range map[string]string{
		"class":                  useH + "void f(View<int> v) { v[0] = 1; }" + inH + view,
		"in a namespace":         useH + "void f(n::m::View<int> v) {}" + inH + "namespace n::m {" + view + "}",
		"derived class":          useH + "void f(D d) {}" + inH + view + "struct D final : public View<int> {};",
		"alias":                  useH + "void f(V v) {}" + inH + view + "using V = View<int>;",
		"result":                 useH + "void f() { make()[0] = 1; }" + inH + view + "View<int> make();",
		"free operator":          useH + inH + "inline void operator+=(A &a, B b) { int *__restrict p = a.p; }",
		"out-of-line":            useH + inH + "inline A::~A() { int *__restrict p = q; }",
		"specialisation":         useH + inH + "template <class T> struct hash<A<T>> : Base { int *__restrict p; };",
		"range-for":              useH + inH + "inline int *begin(A &a) { int *__restrict p = a.p; return p; }",
		"object":                 useH + "View<int> v(1);" + inH + view,
		"object of a class":      "struct A { A() { int *__restrict p; } } a;",
		"initialiser list":       "A::A(int *__restrict p) : a{p}, b{0} {}",
		"lambda":                 "auto f = [](int *__restrict p) { *p = 0; };",
		"this":                   "void A::f() __restrict { x = 0; }",
		"valarray":               "#include <valarray>\nvoid f(std::valarray<int> &v) {}" + valarray,
		"valarray in a template": "#include <bits/stdc++.h>\ntemplate <class T> void f(T &v) { std::valarray<T> w; }" + valarray,
		"valarray in a macro":    "#include <valarray>\n#define V std::valarray<int>\nV v;" + valarray,
		"instantiation":          useH + "template struct View<int>;" + inH + view,
	} {
		if !scanText(t, text, true).Matters {
			t.Errorf("%s: missed in\n%s", name, text)
		}
	}
}

func TestNothingToGain(t *testing.T) {
	for name, text := range map[string]string{
		"no restrict":       "int main(void) { return 0; }",
		"comments, strings": "/* restrict */ // restrict\nchar *s = \"restrict\", *unrestricted;",
		"prototype":         "void g(int *restrict a, const int *__restrict, int b[restrict 2]); void f(void) { g(0, 0, 0); }",
		"decorated":         "#define R restrict\n#define NN(n) __attribute__((nonnull(n)))\nint g(int *R const a) NN(1) __asm__(\"h\"); int f(void) { return g(0); }",
		"function pointer":  "struct s { void (*fn)(int *restrict p); }; void f(struct s *s) { s->fn(0); }",
		"unused macro":      "#define PTR(T) T *restrict\nint f(void) { return 0; }",
		"unused typedef":    useH + "size_t f(void) { return 0; }" + inH + "typedef size_t *restrict rp; void g(rp p, int n);",
		"unused struct":     useH + "int f(int n) { return n; }" + inH + "struct s { int *restrict p; int n; };",
		"unused inline":     useH + "int f(void) { return j(); }" + inH + "#define SI static inline\nSI " + local + "SI int j(void) { return 1; }",
		"linkage block":     useH + "int n;" + inH + "#ifdef __cplusplus\nextern \"C\" {\n#endif\nstatic " + local + "#ifdef __cplusplus\n}\n#endif",
		"libc":              "#include <string.h>\n#include <sys/stat.h>\n-- std/string.h --\n" + local + "-- std/sys/stat.h --\n" + local,
		"C++ library":       "#include <vector>\n-- c++/12/vector --\n" + local,
		"unused valarray":   "#include <bits/stdc++.h>\ntemplate <typename T> void f(const std::valarray<T> &v);" + valarray,
		"Boost's includes":  "#include <boost/a.h>\n-- std/boost/a.h --\n#define H STRING(a.h)\n#include H\n#include ITERATE()",
		"shadowed header":   "#include <a.h>\n-- inc/a.h --\nint n;\n-- std/a.h --\n" + local,
		"missing header":    "#ifdef _WIN32\n#include <windows.h>\n#include PLUGIN\n#endif",
		"cycle":             useH + inH + "#include \"./h.h\"\n#include \"main.c\"",
		"ordinary pasting":  "#define CAT(a, b) a##b\nint CAT(r, e) = 1, s, t;",
		"preprocessed libc": "# 1 \"/usr/include/string.h\" 1 3 4\nextern __inline void *memcpy (void *__restrict __dest) { }\n# 2 \"a.c\" 2\nvoid f(void) { memcpy(0); }",
	} {
		for _, cxx := range []bool{false, true} {
			if v := scanText(t, text, cxx); v.Matters {
				t.Errorf("%s (C++: %v): %+v for\n%s", name, cxx, v, text)
			}
		}
	}
	if scanText(t, useH+"int f(S *s) { return s->n; }"+inH+"typedef struct { int *restrict p; int n; } S;", false).Matters {
		t.Error("a C struct matters though its restrict member is never named")
	}
	if scanText(t, useH+"int f() { return 0; }"+inH+"namespace n { template <class T> class V { T *__restrict p; }; }", true).Matters {
		t.Error("an unused class template matters")
	}
}

// Preprocessed input, as distcc sends it, must get the verdict of its source.
func TestPreprocessedLibrary(t *testing.T) {
	for rest, want := range map[string]bool{"int n;": false, local: true, "std::valarray<int> v;": true} {
		text := "# 1 \"/c++/12/vector\" 1 3\n" + local + "# 1 \"/c++/12/valarray\" 1 3\r\n" + local + "# 2 \"a.cpp\" 2\n" + rest
		request := Request{Source: "a.ii", Text: []byte(text), CXX: true, Search: []Directory{{Path: "/c++/12", Standard: true}}}
		if got := File(request).Matters; got != want {
			t.Errorf("matters = %v in\n%s", got, text)
		}
	}
}

// In each text, the variable is g and the record is S.
func TestHiddenTypes(t *testing.T) {
	for _, test := range []struct {
		text           string
		cxx            bool
		extern, record bool
	}{
		{"extern int g; extern void f(int *restrict p);", false, false, false},
		{"extern int g; extern int *restrict other;", false, false, false},
		{"extern int *restrict g;", false, true, false},
		{"#define h g\nextern int *restrict h;", false, true, false},
		{"#define N(x) x##1\nextern int *restrict N(g);", false, true, false},
		{"void f(void) { extern int *restrict g; }", false, true, false},
		{"struct S { int *restrict p; }; extern struct t g;", false, false, true},
		{"struct S { int *restrict p; }; typedef struct { struct S in; } T;\n#define API extern\nAPI T *g[2];", false, true, true},
		{"extern struct { int *restrict p; } g;", false, true, false},
		{"struct S { void f() { int *__restrict p; } }; extern S g;", true, false, false},
		{"template <class T> struct S { T *__restrict p; }; struct B { static S<int> g; };", true, true, true},
		{"#define VIEW(N) struct N { int *restrict p; };\nVIEW(S) extern struct S g;", false, true, true},
		{"#define VIEW(N) typedef struct tag { int *restrict p; } N\nVIEW(S); extern S g;", false, true, true},
		{"struct B { int *__restrict p; }; template <class S> struct C { typedef Pair<S, B> P; }; extern C<int> g;", true, false, false},
		{"struct Outer { struct S { int *__restrict p; }; };", true, false, true},
		{"template <> struct S<int> { int *__restrict p; };", true, false, true},
		{"struct B { int *__restrict p; }; class S : B {};", true, false, true},
	} {
		if v := scanText(t, local+test.text, test.cxx); (v.Extern("n::g") || v.Extern("g1")) != test.extern || v.Record("Box<S>") != test.record {
			t.Errorf("%s: want extern %v and record %v", test.text, test.extern, test.record)
		}
	}
}

// Hostile sizes must end, with the safe answer or the right one.
func TestDeepInput(t *testing.T) {
	const n = 50_000
	watchdog := time.AfterFunc(2*time.Minute, func() { panic("the scan is not linear") })
	defer watchdog.Stop()
	for _, text := range []string{
		strings.Repeat("(", n) + local,
		strings.Repeat("struct s {", n) + "int *restrict p;" + strings.Repeat("} p;", n) + local,
		"void f(" + strings.Repeat("int *restrict a, ", n) + "int z);" + local,
	} {
		if !scanText(t, text, false).Matters {
			t.Errorf("missed a restrict after %.20s...", text)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add("typedef struct s { int *restrict p; } T; extern T g; static inline void f(int *restrict a) { g.p = a; }", false)
	f.Add("#define A(x) x##y\n#include B\ntemplate <class T> struct V : B { T *__restrict p; }; R\"(a)\" '\\", true)
	f.Fuzz(func(t *testing.T, text string, cxx bool) {
		if !strings.Contains(text, "/") && !strings.Contains(text, `"`+"..") { // it reads no other file
			File(Request{Source: t.TempDir() + "/main.c", Text: []byte(text), CXX: cxx}).Extern("g")
		}
	})
}
