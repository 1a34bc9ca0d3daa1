/* A wave step on views that are members, reached through this. */
#define ARRAYS(X) X(double, u) X(double, v) X(double, force) X(double, c)
#include "kernel.h"

class Field {
public:
  Field(double *data, int width) : data_(data), width_(width) {}
  double &operator()(int y, int x) const { return data_[y * width_ + x]; }
  int width() const { return width_; }

private:
  double *__restrict data_;
  int width_;
};

struct Wave {
  Field u, v, force, c;
  void step();
};

APART void Wave::step() {
  for (int y = 1; y < 15; y++)
    for (int x = 1; x < u.width() - 1; x++) {
      force(y, x) = c(0, 0) * (u(y, x - 1) + u(y, x + 1)) + c(0, 1) * (u(y - 1, x) + u(y + 1, x));
      v(y, x) = c(0, 2) * force(y, x) - c(0, 3) * u(y, x);
    }
}

BEGIN
  int w = n / 16;
  Wave{{A(u), w}, {A(v), w}, {A(force), w}, {A(c), w}}.step();
END
