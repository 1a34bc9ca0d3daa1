/* The C library's functions touch exactly the bytes that they should. */
#include "check.h"

static volatile size_t sink, four = 4;

APART void copies(char *restrict p, char *q) {
  p[4] = 1;                 // conflict copy
  memcpy(q, "abcd", four);
  memcpy(q + 5, q, four - 1);
  memmove(q + 1, q, four);  // conflict copy
  sink = p[20];             // conflict set
  memset(q + 16, 0, four);
  memset(q + 17, 0, four);  // conflict set
}

APART void strings(char *restrict p, char *q) {
  p[4] = 0; // conflict length
  sink = strnlen(q, four);
  sink = strncmp(q, "abcdef", four);
  sink = strcmp(q, "abX");
  sink = (size_t)strchr(q, 'd');
  sink = (size_t)memchr(q, 'c', 2 * four);
  sink = strlen(q); // conflict length
}

APART void writes_strings(char *restrict p, char *q, const char *abc) {
  sink = p[4]; // conflict append
  strcpy(q, abc);
  strncpy(q, abc, four);
  strcat(q, abc); // conflict append
}

APART void results_keep_their_origin(char *restrict p, char *q) {
  p[1] = 'b';
  *strchr(p, 'b') = 'x'; // conflict found
  sink = q[1];           // conflict found
}

APART void reallocates(char *restrict p, char *q) {
  sink = p[10];          // conflict realloc
  q = realloc(q, 4096);  // conflict realloc
  q[10] = 1;
  free(q);
}

/* The allocator hands the same block out again, also from inside the C library. */
APART void reuses(int *restrict live) {
  *live = 0;
  char *restrict p = malloc(24);
  p[0] = p[1] = 1;
  free(p);
  char *again = malloc(24);
  again[0] = 2;
  free(again);
  p = malloc(24);
  p[0] = 3;
  free(p);
  char *text;
  int asprintf(char **, const char *, ...);
  CHECK(asprintf(&text, "%d", 12) == 2);
  text[0] = 4;
  free(text);
}

struct job { int pad, *target; };

APART void pointers_are_copied(int *restrict p, int *q, struct job *jobs) {
  jobs[0].target = p;
  jobs[1].target = q;
  memmove(jobs + 1, jobs, (four - 2) * sizeof *jobs);
  *p = 1;
  *jobs[1].target = 2; // conflict moved
  *jobs[2].target = 3; // conflict moved
}

int main(void) {
  char a[32] = "abcd", b[32] = "abcd", c[32] = "", d[32] = "abc", *heap = calloc(1, 16);
  int x;
  copies(a, a);
  strings(b, b);
  writes_strings(c, c, "abc");
  results_keep_their_origin(d, d);
  reallocates(heap, heap);
  reuses(&x);
  pointers_are_copied(&x, &x, calloc(3, sizeof(struct job)));
}
