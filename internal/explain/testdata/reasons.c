// For the marks, see filetest.Diagnostics.
int setjmp(void *) __attribute__((returns_twice));

struct image {
  unsigned char *restrict out; // want restrict-used: 'image::out' .*'m->size'.*'m->in\[\]'
  unsigned char *restrict in;  // want restrict-used: 'm->out\[\]'
  int size;
};
void invert(struct image *m) {
  for (int i = 0; i < m->size; i++) // want loop-improved: vectorised \(width 16\), 3 loads hoisted
    m->out[i] = ~m->in[i];
}

void checks(float *a, float *b, int n) {
  float *restrict to = a;     // want restrict-used: 'b\[\]' \[
  for (int i = 0; i < n; i++) // want loop-improved: overlap checks gone
    to[i] += b[i];
}

void parameters(float *restrict to, // want restrict-used: 'from\[\]', as with plain clang
                float *restrict from, // want restrict-used: 'to\[\]', as with plain clang
                int n) {
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

float *last, *input;
void escapes(float *a, int n) {
  float *restrict p = a; // want restrict-unused: 'p' escapes, so 'from' may be a copy of it.*help: give 'from' its value before
  last = p;              // blame: 'p' escapes here
  float *from = *(float *volatile *)&input;
  for (int i = 0; i < n; i++) // want loop-held-back: 'p\[\]' and 'from\[\]' may overlap
    p[i] += from[i];
}

struct vector {
  float *restrict data; // want restrict-unused: 'a' and 'b' may be the same struct.*restrict locals
};
void same(struct vector *a, struct vector *b, int n) {
  for (int i = 0; i < n; i++) // want loop-held-back: may be the same struct.*data of 'a->data' through a restrict local.*gave: overlap checks gone
    a->data[i] += b->data[i];
}

void source(float *a, int half) {
  float *restrict upper = a + half; // want restrict-unused: 'upper' was made from 'a'
  for (int i = 0; i < 1000; i++)    // want loop-held-back: still in use
    upper[i] += a[i];               // blame: 'a' is used here
}

float *restrict sums; // want restrict-unused: promises nothing about the plain pointer 'from'
void plain(float *from, // blame: 'from' would need restrict
           int n) {
  for (int i = 0; i < n; i++) // want loop-held-back: declare 'from' restrict. In a trial build that gave: overlap checks gone
    sums[i] += from[i];
}

void report(int);
int *restrict left;  // want restrict-unused: may be assigned between.*call to 'report' may assign
int *restrict right; // want restrict-unused: may be assigned between
void reassigned(int n) {
  for (int i = 0; i < n; i++) {
    left[i] = 1;
    report(i);
    right[i] = 2;
  }
}

void opaque(int *a, int n) {
  int *restrict total = a; // want restrict-unused: a call to 'report' may touch any memory
  for (int i = 0; i < n; i++) {
    *total += i;
    report(i); // blame: across this call
  }
}

void repeats(float *a, float *b, int n) {
  for (int i = 0; i < n; i++) {  // want loop-held-back: declare 'a' restrict. In a trial
    float *restrict one = a + i; // want restrict-unused: declared anew in each iteration
    *one += b[i];
  }
}

void elsewhere(float *);
void passed(float *a) {
  float *restrict only = a; // want restrict-unused: only passed on, to 'elsewhere'
  elsewhere(only);
}

float reads(float *a, float *b) {
  float *restrict x = a; // want restrict-idle: all are reads
  float *restrict y = b; // want restrict-idle: nothing is read or written
  return *x + *b;
}

int typed(float *a, int *b) {
  float *restrict x = a; // want restrict-idle: by their types
  *x = 1;
  return *b;
}

union either {
  int *restrict narrow; // want restrict-unused: member of a union
  int *wide;
};
void in_union(union either *u, int *b) { *u->narrow = *b; }

long again[32];
int jumps(int *a, int *b) {
  int *restrict p = a; // want restrict-unused: 'jumps' calls setjmp
  if (setjmp(again))
    return 0;
  *p = 1;
  return *b;
}

void rows(float *restrict *row, // want restrict-used: 'row'
          int n) {
  for (int i = 0; i < n; i++) // want loop-improved: overlap checks gone
    row[0][i] += row[1][i];
}

extern short *restrict near, // want restrict-used: 'near'
    *restrict far;           // want restrict-used: 'far'
void externs(int n) {
  for (int i = 0; i < n; i++) // want loop-improved: overlap checks gone
    near[i] += far[i];
}

struct buffer {
  char *bytes; // blame: 'b->bytes' would need restrict
  int size;
};
void clear(struct buffer *b) {
  for (int i = 0; i < b->size; i++) // want loop-held-back: 'b->bytes\[\]' and 'b->size'.*declare 'bytes' restrict. In a trial build that gave: vectorised
    b->bytes[i] ^= 1;
}

void recurrence(float *a, int n) {
  for (int i = 1; i < n; i++)
    a[i] *= a[i - 1];
}

static void split(int value, int *high, int *low) { *high = value >> 8, *low = value & 255; }
int *allocate(int);
void inlined(int n) {
  int *upper = allocate(n); // blame: 'upper' would need restrict
  int *lower = allocate(n);
  for (int i = 0; i < n; i++) // want loop-held-back: declare 'upper'.* restrict. In a trial build that gave: overlap checks gone
    split(i, upper + i, lower + i);
}

void copied(char *a, char *b) {
  char *restrict to = a; // want restrict-idle: only passed on, to 'memcpy'
  __builtin_memcpy(to, b, 100);
}

void one_array(float *a, int half) {
  for (int i = 0; i < 1000; i++) // want loop-held-back: two parts of the data of 'a'
    a[half + i] += a[i];
}

void device(volatile int *a) {
  volatile int *restrict port = a; // want restrict-idle: volatile, atomic, or optimised away
  *port = 1;
}

void taps(float *out, float *in, int n) {
  float *restrict y = out;    // want restrict-used: 'in\[\]'
  for (int i = 0; i < n; i++) { // want loop-improved: overlap checks gone
    float sum = 0;
    for (int k = 0; k < 8; k++)
      sum += in[i + k];
    y[i] = sum;
  }
}

struct plane {
  unsigned char *restrict px; // want restrict-partly-used: 'plane::px'
  int size;
};
void darken(struct plane *to, struct plane *from, unsigned char *by) {
  for (int i = 0; i < from->size; i++) // want loop-(improved|held-back): declare 'from' and 'by' restrict. In a trial build that gave: vectorised \(width \d+\),
    to->px[i] = from->px[i] * *by >> 8;
}

void parent(int *restrict all, // want restrict-used: 'other\[\]'
            int *other, int gap, int n) {
  int *restrict rest = all + gap; // want restrict-partly-used: 'rest' was made from 'all'
  for (int i = 0; i < n; i++)   // want loop-held-back: still in use
    rest[i] = all[i] + other[i];
}

struct writer {
  char *restrict next; // want restrict-unused: 'w->next' may be assigned between its reading and the access
  int written;
};
void advance(struct writer *w, int n) {
  for (int i = 0; i < n; i++) { // want loop-held-back: may overlap
    *w->next++ = i;
    w->written++;
  }
}

void ping_pong(float *x, float *y, int n, int steps) {
  float *restrict to = x;   // want restrict-unused: 'to' and 'from' get their values from each other
  float *restrict from = y; // want restrict-unused: 'to' and 'from' get their values from each other
  while (steps--) {
    for (int i = 1; i < n; i++) // want loop-held-back: exchange plain pointers
      to[i] = from[i - 1] + from[i];
    float *old = to;
    to = from;
    from = old;
  }
}

void total(float *sum, float *terms, int n) {
  for (int i = 0; i < n; i++) // want loop-held-back: declare 'sum' restrict. In a trial build that gave: 1 store moved out
    *sum += terms[i];
}

// No restrict would let this loop be vectorised.
void histogram(unsigned *counts, unsigned char *values, int n) {
  for (int i = 0; i < n; i++)
    counts[values[i]]++;
}

void neighbours(float **row, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++) // want loop-held-back: the data of two elements of 'row' may overlap.*each element of 'row'.*gave: overlap checks gone
      row[i][j] += row[i - 1][j];
}

struct source {
  float *restrict kept; // want restrict-idle: only copied into 'copy', which makes a promise of its own
  float *restrict lost; // want restrict-unused: 's->lost' may be assigned.*declare its copy 'plain' restrict
};
void copies(struct source *s, int n) {
  float *restrict copy = s->kept; // want restrict-(idle|unused): 'copy'
  report(0);
  for (int i = 0; i < n; i++)
    copy[i] = 1;
}
void plain_copy(struct source *s, int n) {
  float *plain = s->lost;
  report(0);
  for (int i = 0; i < n; i++)
    plain[i] = 1;
}

// What sets a pointer up does not count against the loops that use it.
struct ring {
  char *restrict slots; // want restrict-used: 'r->size'
  int size;
};
void open_ring(struct ring *r, int size) {
  r->slots = (char *)allocate(size);
  r->slots[0] = 0;
  report(0);
  r->size = size;
}
void turn(struct ring *r) {
  for (int i = 0; i < r->size; i++) // want loop-improved: vectorised
    r->slots[i]++;
}

int weight(int);
void calls(int *a, int *b, int n) {
  int *restrict own = a; // want restrict-partly-used: 'weight'.*define the function in this file; if its result.*const
  for (int i = 0; i < n; i++)
    *own += weight(i);
  int *restrict standard = b; // want restrict-partly-used: 'printf'.*help: move the call away from the accesses$
  for (int i = 0; i < n; i++)
    *standard += __builtin_printf("%d", i);
}

// The load that restrict would hoist from the outer loop is not worth a warning.
struct grid {
  int rows, columns;
};
void outer(struct grid *g, int *cells) {
  for (int i = 0; i < g->rows; i++)
    for (int j = 1, n = i; j < n; j++)
      cells[j] *= cells[j - 1];
}

// One call that is given two pointers has not exchanged them.
void copy_rows(char *a, char *b, int width, int n) {
  char *restrict to = a;   // want restrict-idle: only passed on, to 'memcpy'
  char *restrict from = b; // want restrict-idle: only passed on, to 'memcpy'
  for (int i = 0; i < n; i++) {
    __builtin_memcpy(to, from, width);
    __builtin_memcpy(to + width, from, width);
    to += 2 * width, from += width;
  }
}

struct channel {
  int *samples;
};
void mid_side(struct channel *c, int n) {
  for (int i = 0; i < n; i++) { // want loop-held-back: 'c\[\].samples\[\]' and another.*declare 'samples' restrict.*gave: overlap checks gone
    int mid = c[0].samples[i], side = c[1].samples[i];
    c[0].samples[i] = mid + side;
    c[1].samples[i] = mid - side + c[2].samples[i];
  }
}

// The scatter is why it stays as it is, so only the declaration gets advice.
struct tables {
  float *restrict twiddles; // want restrict-(partly-used|unused): declare its copy 't' restrict
};
void shuffle(struct tables *s, float *out, int *order, int n) {
  float *t = s->twiddles;
  report(0);
  for (int i = 0; i < n; i++)
    out[order[i]] = t[i];
}
