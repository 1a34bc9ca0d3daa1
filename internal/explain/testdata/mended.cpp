// The loops of library.cpp, after each piece of advice has been followed.
#include <algorithm>
#include <memory>
#include <vector>

void bytes(std::vector<char> &to, const std::vector<char> &from) {
  char *__restrict data = to.data();
  for (std::size_t i = 0; i < to.size(); i++)
    data[i] += from[i];
}

void iterators(std::vector<int> &a, const std::vector<int> &b) {
  auto from = b.begin();
  int *__restrict to = a.data();
  for (; to != a.data() + a.size(); ++to, ++from)
    *to += *from;
}

void nested(std::vector<std::vector<float>> &sum, const std::vector<std::vector<float>> &term, int n) {
  for (int i = 0; i < n; i++) {
    float *__restrict row = sum[i].data();
    for (int j = 0; j < n; j++)
      row[j] += term[i][j];
  }
}

struct Image {
  std::unique_ptr<char[]> pixels;
  int count;
  int size() const { return count; }
  void invert();
};
void Image::invert() {
  char *__restrict data = pixels.get();
  for (int i = 0; i < size(); i++)
    data[i] ^= -1;
}

void algorithms(float *__restrict out, float *x, float *y, int n) {
  std::transform(x, x + n, y, out, [](float p, float q) { return 2 * p + q; });
}

// The loop of same, in reasons.c.
struct Vector {
  float *__restrict data;
};
void same(Vector *a, Vector *b, int n) {
  float *__restrict to = a->data;
  for (int i = 0; i < n; i++)
    to[i] += b->data[i];
}
