// The functions of reasons.c, after each piece of advice has been followed.

float *last, *input;
void escapes_later(float *a, int n) {
  float *restrict p = a;
  float *from = *(float *volatile *)&input;
  for (int i = 0; i < n; i++)
    p[i] += from[i];
  last = p;
}

struct vector {
  float *data;
};
void same(struct vector *a, struct vector *b, int n) {
  float *restrict to = a->data, *restrict from = b->data;
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

void source(float *a, int half) {
  float *restrict upper = a + half, *restrict lower = a;
  for (int i = 0; i < 1000; i++)
    upper[i] += lower[i];
}

float *restrict sums;
void plain(float *restrict from, int n) {
  for (int i = 0; i < n; i++)
    sums[i] += from[i];
}

void plain_by_copy(float *from, int n) {
  float *restrict to = sums;
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

__attribute__((const)) int weight(int);
void opaque(int *a, int *b, int n) {
  int *restrict total = a;
  for (int i = 0; i < n; i++)
    *total += weight(i) * b[i];
}

void repeats(float *a, float *b, int n) {
  float *restrict all = a;
  for (int i = 0; i < n; i++)
    all[i] += b[i];
}

struct writer {
  char *next;
  int written;
};
void advance(struct writer *w, int n) {
  char *restrict next = w->next;
  for (int i = 0; i < n; i++) {
    *next++ = i;
    w->written++;
  }
  w->next = next;
}

void ping_pong(float *x, float *y, int n, int steps) {
  while (steps--) {
    {
      float *restrict to = x, *restrict from = y;
      for (int i = 1; i < n; i++)
        to[i] = from[i - 1] + from[i];
    }
    float *old = x;
    x = y;
    y = old;
  }
}
