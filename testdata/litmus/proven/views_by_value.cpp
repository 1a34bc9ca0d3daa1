/* Two-dimensional views, by value, with an accessor policy in the manner of mdspan. */
#include "litmus.h"

template <class T> struct Unique {
  using handle = T *restrict;
  static T &access(const handle &h, long i) { return h[i]; }
};

template <class T, class Policy = Unique<T>> class Matrix {
  typename Policy::handle data;
  long stride;

public:
  Matrix(T *d, long s) : data(d), stride(s) {}
  T &operator()(long r, long c) const { return Policy::access(data, r * stride + c); }
};

APART void f(Matrix<int> m, Matrix<int> n, int *plain, long r) {
  m(r, 1) = 1;
  n(r, 1) = 2;
  *plain = 3;
  PROVEN(m(r, 1) == 1 && n(r, 1) == 2);
}

int main() {
  int x[4], y[4], z;
  f({x, 2}, {y, 2}, &z, 1);
}
