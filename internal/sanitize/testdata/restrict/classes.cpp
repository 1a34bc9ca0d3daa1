/* C++: exceptions, new and delete, references, containers and accessors. */
#include "check.h"

#include <vector>

struct Guard {
  int *cell;
  ~Guard() { *cell = 7; }
};

APART void raise(int *restrict p) {
  *p = 1;
  throw 1;
}

APART void passes(int *restrict p) { raise(p); }

APART void catches(int *restrict outer, int *a, int *b) {
  *outer = 1; // conflict caught
  try {
    Guard guard{a};
    passes(a);
  } catch (int) {
    *a = 2;
  }
  *b = 3; // conflict caught
}

APART void deletes(int *restrict p, int *q) {
  p[3] = 1;   // conflict delete
  delete[] q; // conflict delete
}

APART void references(int &restrict a, int &b) {
  a = 1; // conflict reference
  b = 2; // conflict reference
}

APART void grows(std::vector<int *> &v, int *restrict p) {
  for (int i = 0; i < 100; i++)
    v.push_back(p + 0);
  for (int *each : v)
    *each += *p;
}

template <class T> struct View {
  T *restrict data;
  T &operator[](long i) const { return data[i]; }
};

struct Solver {
  View<int> u, v;
  int steps;

  APART void step(int n) {
    for (int i = 0; i < n; i++) {
      int value = v[i + 1]; // conflict views
      u[i] = value;         // conflict views
    }
  }

  APART void count() {
    steps = 1; // conflict member
    u[0] = 2;  // conflict member
  }
};

APART void temporaries(int *a) {
  View<int>{a}[0] = 1;
  View<int>{a}[0] = 2;
}

int main() {
  static int x[16], y;
  catches(x, &y, x);
  int *heap = new int[8];
  deletes(heap, heap);
  references(y, y);
  temporaries(x);
  std::vector<int *> v;
  grows(v, x);
  Solver *s = new Solver{{x}, {x}, 0};
  s->step(1);
  s->step(8);
  s->u.data = &s->steps;
  s->count();
}
