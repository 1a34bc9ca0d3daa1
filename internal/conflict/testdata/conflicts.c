// For the marks, see filetest.Diagnostics.
#include <stdio.h>
#include <string.h>

void add(int *restrict sum, const int *restrict term) { *sum += *term; }
__attribute__((noinline)) void one_restrict(int *restrict a, int *b) { *a = 1, *b = 2; }
int only_reads(int *restrict a, int *restrict b) { return *a + *b; }
void sometimes(int *restrict a, int *restrict b, int flag) {
  if (flag)
    *a = *b;
}
void copy(int n, int *restrict to, int *restrict from) {
  while (n-- > 0)
    *to++ = *from++;
}
void wrapper(int *a, int *b) { add(a, b); }
void unseen(int *restrict a, int *restrict b);

int calls(int *p, int *q, int unknown) {
  int v = 1, w = 2, d[100] = {0};
  add(&v, &v); // want in this call to 'add', 'term' and 'sum' reach the same memory
  add(&v, &w);
  add(p, p); // want 'add'
  add(p, q);
  add(p + unknown, &p[unknown]); // want 'add'
  add(p + unknown, p + unknown + 1);
  one_restrict(&v, &v); // want 'a' and 'b'
  wrapper(&v, &v);      // want in this call to 'wrapper'
  sometimes(&v, &v, 1); // want 'sometimes'
  sometimes(&v, &v, 0);
  sometimes(&v, &v, unknown);
  copy(50, d + 1, d); // want 'copy'
  copy(50, d + 50, d);
  copy(1, d + 1, d);
  copy(0, d, d);
  copy(unknown, d, d);
  unseen(&v, &v);
  if (unknown)
    add(q, q); // want 'add'
  int *same = p;
  if (same != p)
    add(same, p);
  add(&w, &w); // want 'add'
  return only_reads(&v, &v) + d[3];
}

void locals(int *x) {
  int *restrict p = x;
  int *restrict q = x;
  *p = 1;
  *q = 2; // want 'p' and 'q' reach the same memory
}
void callers_of_locals(int *x) { locals(x); }

void in_a_loop(float *x, int n) {
  float *restrict to = x, *restrict from = x;
  for (int i = 0; i < n; i++)
    to[i] = 2 * from[i]; // want 'from' and 'to'
}

void halves(float *x, int n) {
  float *restrict even = x, *restrict odd = x + 1;
  for (int i = 0; i < n; i += 2)
    even[i] = odd[i];
}

void blocks(int *x) {
  for (int i = 0; i < 4; i++) {
    int *restrict p = x + i % 2, *restrict q = x + (i + 1) % 2;
    *p = *q;
  }
  int *restrict outer = x;
  *outer = 1;
  {
    int *restrict inner = outer;
    *inner = 2;
  }
  *outer = 3;
}

void either(int *x, int flag) {
  int *restrict p = x, *restrict q = x;
  if (flag)
    *p = 1;
  if (!flag)
    *q = 2;
}

void one_byte(int *x) {
  int *restrict word = x;
  char *restrict byte = (char *)x + 3, *restrict next = (char *)x + 4;
  *word = 1;
  *next = 2;
  *byte = 3; // want 'word' and 'byte'
}

struct pair {
  int *restrict a, *restrict b;
};
static void assign(struct pair *s) { *s->a = *s->b; }
void members(int *x, int *y) {
  struct pair good = {x, y};
  assign(&good);
  struct pair bad = {x + 1, x + 1};
  *bad.a = *bad.b; // want 'bad.b' and 'bad.a'
}

void library(char *s, struct pair *p) {
  memcpy(s, s + 4, 8); // want the source and the destination of 'memcpy' overlap
  memcpy(s, s + 8, 8);
  memmove(s, s + 4, 8);
  strcpy(s, s); // want 'strcpy'
  *p = *p;
}

struct block {
  int words[8];
};
void volatile_copies(volatile struct block *to, struct block from) {
  *to = from;
  *to = from;
}

float table[4000];
void accumulate(float *restrict to, const float *restrict from, int n) {
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}
void late_overlaps(void) {
  accumulate(table, table + 49, 50); // want 'accumulate'
  accumulate(table, table + 50, 50);
  accumulate(table + 1999, table, 2000); // want 'accumulate'
  accumulate(table + 2000, table, 2000);
}

void exit_at_the_end(float);
void ends_early(float *x) {
  float *restrict from = x, *restrict to = x + 100;
  for (int i = 0; i < 200; i++) {
    exit_at_the_end(from[i]);
    to[i] = from[i];
  }
}

void formats(char *s, char *other, int n) {
  sprintf(s, "%s!", s);                       // want the source and the destination of 'sprintf' overlap
  snprintf(s, 80, "%% %*d %s", n, 1, s);      // want 'snprintf'
  snprintf(s, n, "%s!", s);
  sprintf(s, "%p %s", s, other);
  sprintf(s, "%.*s", n, s);
  sprintf(s, "%2$s %1$p", s, other);
  sprintf(s + 8, "%s", s);
  strncpy(s, s, 4); // want 'strncpy'
  strncpy(s, s, n);
}
