/* A subview is made from its parent, and hands its writes back. */
#include "litmus.h"

class View {
  int *restrict data;

public:
  explicit View(int *d) : data(d) {}
  int &operator[](long i) const { return data[i]; }
  View from(long i) const { return View(data + i); }
};

static void shift(View to, View from) { to[0] = from[0] + 1; }

APART int f(View v, int n) {
  v[0] = 1;
  for (int i = 0; i < n; i++)
    shift(v.from(i + 1), v.from(i));
  return v[64];
}

int main() {
  int a[65] = {};
  CHECK(f(View(a), HIDE(64)) == 65);
}
