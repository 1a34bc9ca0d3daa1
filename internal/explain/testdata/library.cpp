// For the marks, see filetest.Diagnostics. mended.cpp follows the advice.
#include <algorithm>
#include <memory>
#include <vector>

void bytes(std::vector<char> &to, const std::vector<char> &from) {
  for (std::size_t i = 0; i < to.size(); i++) // want loop-held-back: 'to\[\]' and 'to' itself.*data of 'to' through a restrict local.*gave: vectorised \(width 16\)$
    to[i] += from[i];
}

void iterators(std::vector<int> &a, const std::vector<int> &b) {
  auto from = b.begin();
  for (auto to = a.begin(); to != a.end(); ++to, ++from) // want loop-held-back: 'to\[\]' and 'from\[\]'.*gave: overlap checks gone
    *to += *from;
}

void nested(std::vector<std::vector<float>> &sum, const std::vector<std::vector<float>> &term, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) // want loop-held-back: 'sum\[\]\[\]' and 'term\[\]\[\]'.*each element of 'sum'.*gave: overlap checks gone
      sum[i][j] += term[i][j];
}

struct Image {
  std::unique_ptr<char[]> pixels;
  int count;
  int size() const { return count; }
  void invert();
};
void Image::invert() {
  for (int i = 0; i < size(); i++) // want loop-held-back: 'pixels\[\]' and 'count'.*overlap, reach the data of 'pixels' through a restrict local.*gave: vectorised
    pixels[i] ^= -1;
}

struct Twice {
  template <class T> T operator()(T x, T y) const { return 2 * x + y; }
};
void algorithms(float *out, // blame: 'out' would need restrict
                float *x, float *y, int n) {
  std::transform(x, x + n, y, out, Twice()); // want loop-held-back: loop of 'std::transform'.*'out\[\]' and 'x\[\]'.*width 4.*gave: overlap checks gone
}

void two_calls(float *out, float *x, float *y, short *a, short *b, short *c, int n) {
  float *__restrict to = out;               // want restrict-used: 'x\[\]' and 'y\[\]'
  std::transform(x, x + n, y, to, [](float p, float q) { return p * q; }); // want loop-improved: loop of 'std::transform'.*overlap checks gone
  std::transform(b, b + n, c, a, [](short p, short q) { return p - q; });  // want loop-held-back: 'a\[\]' and 'b\[\]'.*width 8
}

void shared(std::shared_ptr<int[]> a, std::shared_ptr<int[]> b, int n) {
  for (int i = 0; i < n; i++) // want loop-held-back: 'a\[\]' and 'b\[\]'.*gave: overlap checks gone
    a[i] += b[i];
}

void captures(float *to, // blame: 'to' would need restrict
              float *from, int n) {
  auto step = [&](int i) { to[i] += 3 * from[i]; };
  for (int i = 0; i < n; i++) // want loop-held-back: declare 'to' restrict.*gave: overlap checks gone
    step(i);
}
