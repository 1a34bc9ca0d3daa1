/* A comment "reads:" names the restrict pointers that its line reads, with a ?
 * for the unknown scope and "copy" for a copy guard. Other lines read none. */
typedef int *restrict cursor;
struct pair { int *restrict p, *plain, *restrict q; };
struct other { int *p, *plain, *q; };
struct nest { char tag; struct pair pairs[3]; int *restrict rows[2][2]; struct nest *restrict next; };
union either { int *restrict p; int *plain; };
typedef struct { long n; cursor c; } anonymous;
struct flexible { int n; int *restrict rows[]; };
int *restrict global;
struct nest tree;
_Thread_local cursor mine;

int locals(int *a, int *restrict param, int array[restrict]) {
  cursor c = a;
  int *const restrict fixed = a + 1, *plain = a;
  int *restrict volatile shaky = a;
  return *c +     // reads: c
         *fixed + // reads: fixed
         *param + // reads: param
         *array + // reads: array
         *plain + *shaky;
}

int members(struct nest *n, int i, anonymous *a, struct flexible *f) {
  return *n->pairs[i].q +       // reads: q?
         *n->pairs[1].plain +
         *n[i].rows[1][i] +     // reads: rows?
         *n->next->pairs->p +   // reads: next? p?
         *a->c +                // reads: c?
         *f->rows[i];           // reads: rows?
}

int globals(int i) {
  static int *restrict kept;
  return *global +            // reads: global?
         *tree.pairs[2].p +   // reads: p?
         *tree.pairs[0].plain +
         *tree.rows[i][0] +   // reads: rows?
         *mine +              // reads: mine?
         *kept;               // reads: kept?
}

int pointers_to_restrict(int *restrict *pp, int **restrict outer) {
  return *pp[1] +  // reads: pp?
         **outer;  // reads: outer
}

int casts(struct pair *s, void *v, union either *u, char *bytes) {
  return *((struct other *)s)->p +
         *((struct pair *)v)->q +           // reads: q?
         *((anonymous *)(bytes + 8))->c +   // reads: c?
         *u->p + *u->plain +
         **(int **)s;
}

void copies(struct pair *to, struct pair *from, struct other *plain) {
  struct pair s = *from; // reads: copy?
  *to = s;               // reads: copy
  plain[0] = plain[1];
}

int jumped_over(int *a, int skip) {
  if (skip)
    goto inside;
  {
    int *restrict p;
  inside:
    p = a;
    return *p;
  }
}

/* Two structs with one name and one layout: behind a cast, neither is guessed. */
int first(void *v, int *a) {
  struct twin { int *restrict p; } t = {a};
  return *t.p + // reads: p
         *((struct twin *)v)->p;
}

int second(void *v) {
  struct twin { int *p; };
  return *((struct twin *)v)->p;
}
