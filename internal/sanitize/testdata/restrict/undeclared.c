/* Rule 3: pointers that are reached through a pointer, and globals. */
#include "check.h"

struct pair { int *restrict p, *restrict q; int count; struct { int x; } items[2]; };
struct node { struct node *restrict next; int value; };
struct box { int *restrict p; };

int named, *restrict initialised = &named;

static void put(int *to) { *to = 2; } // conflict helper
static void put_item(void *item) { ((struct { int x; } *)item)->x = 1; }
static int *checked(struct box *b, int i) { if (i < 0) abort(); return b->p + i; }

APART void helper(struct pair *s) {
  *s->p = 1; // conflict helper
  put(s->q);
}

APART void by_name(void) {
  named = 1;        // conflict named
  *initialised = 2; // conflict named
}

APART void assigned_between(struct pair *s) {
  named = 1;
  s->p = &named;
  *s->p = 2;
  s->q = &named;
  s->p = 0;
  *s->q = 3;
}

APART void assigned_first(struct pair *s) {
  s->p = &named;
  named = 1; // conflict first
  *s->p = 2; // conflict first
}

APART void holder(struct pair *s) {
  s->count = 1; // conflict holder
  *s->p = 2;    // conflict holder
  put_item(&s->items[1]);
  *s->q = 2;
}

APART void cyclic(struct node *n) {
  n->value = 1;
  n->next->value = 2;
}

APART void plain_between(struct pair *s, int *plain) {
  *s->p = 1; // conflict between
  *plain = 2;
  *s->q = 3; // conflict between
}

APART void accessors(struct box *a, struct box *b) {
  *checked(a, 0) = 1; // conflict accessor
  *checked(b, 0) = 2; // conflict accessor
}

/* A write through a->p is a write to a->p, which b reads. */
APART void holders(struct box *restrict a, struct box *b) {
  *a->p = 1;      // conflict pointer
  CHECK(b->p);    // conflict pointer
}

APART void holders_in_a_loop(struct box *restrict a, struct box *b, int n) {
  int *to = a->p;
  int *from = b->p; // conflict loop
  for (int i = 0; i < n; i++)
    to[i] = from[i]; // conflict loop
}

/* An initialiser is no access; an assignment is. */
APART void initialised_local(int *restrict p, int n, int spare) {
  int list[3] = {n, n ? 2 : 3, n}, zeros[40] = {0}, one = 1, late[2];
  struct { int a, b; } both = {n, n};
  late[1] = 1; // conflict assigned
  int *each[] = {list, list + 1, list + 2, zeros, &one, &both.a, &both.b, &spare, &(int){1}};
  for (int i = 0; i < 9; i++)
    *(p = each[i]) = 0;
  p = late;
  p[1] = 2; // conflict assigned
}

int main(void) {
  int *x = malloc(sizeof *x);
  struct pair *s = malloc(sizeof *s);
  struct node *n = malloc(sizeof *n);
  struct box *b = malloc(2 * sizeof *b);
  s->p = s->q = b[0].p = b[1].p = x;
  helper(s);
  plain_between(s, x);
  by_name();
  assigned_between(s);
  assigned_first(s);
  s->p = &s->count;
  s->q = &s->items[1].x;
  holder(s);
  n->next = n;
  cyclic(n);
  accessors(b, b + 1);
  holders(b, b);
  holders_in_a_loop(b, b, 1);
  initialised_local(0, 1, 2);
}
