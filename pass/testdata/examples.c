// The three examples of the full-restrict specification.
void foo(int *);
void setP(int *restrict p) {
  p[3] = 42;
  foo(&p[3]);
}

struct FOO { int *restrict first, *plain, *restrict last; };
void copyFOO(struct FOO *dst, struct FOO *src) { *dst = *src; }

void bar(int *a, int *b, int *c) {
  struct FOO tmp = {a, b, c};
  *tmp.first = 42;
  *tmp.plain = 43;
  *tmp.last = 44;
}
