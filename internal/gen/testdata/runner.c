/* Runs generated programs. Each line of standard input is a program's number
 * and an input (see Input in program.go). Each line of output is the program's
 * result and a hash of its memory. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ARENA = 1200, TABLE = 96, HOLDERS = 3, POINTERS = 6 + 3 * HOLDERS, NUMBERS = 1 + POINTERS + 5 };

extern struct program {
  void *entry;
  int width, fields;
  void *table, *globals[3];
} programs[];

int never;

typedef unsigned entry(void *, void *, void *, void *, void *, int, int, int);

__attribute__((noinline)) void *opaque(void *p) {
  void *volatile hidden = p;
  return hidden;
}

static char *cell(struct program *p, char *arena, int i) {
  return i < ARENA ? arena + i * p->width : (char *)p->table + (i - ARENA) * p->width;
}

static void run(struct program *p, const int *pointers, const int *rows, const int *ints) {
  char *arena = (char *)malloc(ARENA * p->width);
  void **heap = (void **)malloc(HOLDERS * p->fields * sizeof *heap);
  for (int i = 0; i < ARENA + TABLE; i++) {
    uint64_t value = (i + 1) * 0x9e3779b97f4a7c15u >> 7;
    memcpy(cell(p, arena, i), &value, p->width);
  }
  void *at[POINTERS];
  for (int i = 0; i < POINTERS; i++)
    at[i] = cell(p, arena, pointers[i]);
  for (int i = 0; i < 3; i++)
    memcpy(p->globals[i], &at[3 + i], sizeof *at);
  for (int i = 0; i < HOLDERS; i++)
    memcpy(heap + i * p->fields, &at[6 + 3 * i], p->fields * sizeof *at);

  unsigned result = ((entry *)p->entry)(at[0], at[1], at[2], heap + rows[0] * p->fields, heap + rows[1] * p->fields,
                                        ints[0], ints[1], ints[2]);

  uint64_t hash = 0;
  for (int i = 0; i < ARENA + TABLE; i++) {
    uint64_t value = 0;
    memcpy(&value, cell(p, arena, i), p->width);
    hash = (hash ^ value) * 1099511628211u;
    hash ^= hash >> 32;
  }
  printf("%08x %016llx\n", result, (unsigned long long)hash);
  fflush(stdout);
  free(arena);
  free(heap);
}

#ifdef __cplusplus
}
#endif

int main(void) {
  for (;;) {
    int n[NUMBERS];
    for (int i = 0; i < NUMBERS; i++)
      if (scanf("%d", &n[i]) != 1)
        return i != 0;
    run(&programs[n[0]], n + 1, n + 1 + POINTERS, n + 3 + POINTERS);
  }
}
